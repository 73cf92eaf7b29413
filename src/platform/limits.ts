import { FlowjigError } from '../core/errors.ts'

/** The most that Flowjig reads from one file that a person wrote. */
export const maxFileBytes = 32 * 2 ** 20
export const maxDepth = 100
/** Each takes some 60 bytes of memory for two of text. */
const maxContainers = 2_000_000

export const tooDeep = (subject: string) =>
  new FlowjigError('limit', `${subject} is nested more than ${maxDepth} levels deep, or refers to itself.`)

/**
 * Whatever reads a value recurses, and visits a shared part as often as it is used. So depth, cycles and what YAML
 * aliases would unfold into are refused once, at the door.
 */
export function checkExtent(value: unknown, subject: string): void {
  let room = 2 * maxFileBytes
  const visit = (part: unknown, depth: number): void => {
    room -= typeof part === 'string' ? part.length + 4 : 4
    if (room < 0) throw new FlowjigError('limit', `${subject} unfolds to more than ${maxFileBytes / 2 ** 20} MiB.`)
    if (typeof part !== 'object' || part === null) return
    if (depth > maxDepth) throw tooDeep(subject)
    for (const item of Array.isArray(part) ? part : Object.values(part)) visit(item, depth + 1)
  }
  visit(value, 0)
}

/** Refuses JSON that would fill the memory, before it is parsed. */
export function checkJsonSize(text: string, subject: string): void {
  if (text.length <= maxContainers) return
  let count = 0
  for (const bracket of '{[') for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) count++
  if (count > maxContainers) throw new FlowjigError('limit', `${subject} holds over 2 million objects and lists.`)
}
