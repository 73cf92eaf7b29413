import { clip } from '../../core/values.ts'
import { redact } from '../../platform/secrets.ts'

interface Room {
  text: number
  list: number
  keys: number
  depth: number
}

const rooms: Room[] = [
  { text: 2000, list: 50, keys: 100, depth: 12 },
  { text: 300, list: 10, keys: 40, depth: 6 },
  { text: 80, list: 3, keys: 20, depth: 4 },
  { text: 40, list: 2, keys: 12, depth: 3 },
  { text: 30, list: 1, keys: 8, depth: 2 },
  { text: 20, list: 1, keys: 8, depth: 1 },
]

function cut(value: unknown, room: Room, depth = 0): unknown {
  if (typeof value === 'string') return clip(value, room.text)
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value)
  if (depth >= room.depth && entries.length > 0) return Array.isArray(value) ? '[…]' : '{…}'
  const most = Array.isArray(value) ? room.list : room.keys
  const kept = entries.slice(0, most).map(([key, each]) => [key, cut(each, room, depth + 1)])
  if (entries.length > most) kept.push(['…', `${entries.length - most} more`])
  return Array.isArray(value) ? kept.map(([, each]) => each) : Object.fromEntries(kept)
}

/** A value as a model may see it: without secrets, and cut down to about this many characters of JSON. */
export function sampleOf<T>(value: T, length: number): T {
  const safe = redact(value)
  let sample: unknown = safe
  for (const room of rooms) if ((JSON.stringify(sample)?.length ?? 0) > length) sample = cut(safe, room)
  return sample as T
}
