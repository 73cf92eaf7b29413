import { FlowjigError } from '../../core/errors.ts'

export const maxDraftLength = 4 * 1024 * 1024
export const maxDepth = 100
/** How many values all of a draft's YAML aliases together may stand for. */
export const maxAliased = 50_000
/** The highest output or input that a link may name. */
export const maxPort = 999

export const tooDeep = () => new FlowjigError('limit', `The workflow is nested more than ${maxDepth} levels deep.`)

/** Everything that reads a workflow recurses, so depth is refused once, at the door. */
export function checkDepth(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return
  if (depth > maxDepth) throw tooDeep()
  for (const key in value) checkDepth((value as Record<string, unknown>)[key], depth + 1)
}
