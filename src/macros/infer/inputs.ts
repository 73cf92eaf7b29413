import type { Path } from '../values/syntax.ts'
import { isName, occursIn } from './facts.ts'
import { type Conversion, convert, type Source } from './source.ts'

/** An input, a part of one, or another spelling of either. */
export interface Given {
  value: unknown
  source: Source
}

function* partsOf(value: unknown, path: Path): Generator<Given> {
  if (value === null || value === '' || typeof value === 'boolean') return
  if (typeof value !== 'object' || Object.keys(value).length > 0) yield { value, source: { path, conversions: [] } }
  if (typeof value !== 'object') return
  for (const [key, item] of Object.entries(value)) yield* partsOf(item, [...path, Array.isArray(value) ? +key : key])
}

function spellingsOf({ value, source }: Given): Given[] {
  if (typeof value !== 'string') return []
  const ways: Conversion[] = isName(value) ? ['basename', 'stem', 'urlencode'] : ['lower', 'upper', 'urlencode']
  return ways
    .map((way) => ({ value: String(convert(value, [way])), source: { ...source, conversions: [way] } }))
    .filter((spelling) => spelling.value.length > 2 && spelling.value !== value)
}

/** All that an argument may have taken from the inputs, the plainest first. */
export function givenBy(inputs: Record<string, unknown>): Given[] {
  const parts = Object.entries(inputs).flatMap(([name, value]) => [...partsOf(value, [name])])
  return [...parts.sort((a, b) => a.source.path.length - b.source.path.length), ...parts.flatMap(spellingsOf)]
}

/** A folder that is named with a last separator is the one that was recorded without. */
export function withoutLastSeparator(value: unknown, recorded: string[]): unknown {
  const bare = typeof value === 'string' && /^(.+?)[\\/]+$/.exec(value)?.[1]
  return bare && recorded.some((text) => occursIn(bare, text)) ? bare : value
}
