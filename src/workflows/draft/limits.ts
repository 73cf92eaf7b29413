import { FlowjigError } from '../../core/errors.ts'

/** How many values all of a draft's YAML aliases together may stand for. */
export const maxAliased = 50_000
/** The highest output or input that a link may name. */
export const maxPort = 999
/** Twice what is checked, so that a workflow just past that limit can still be read and split. */
const maxNodes = 20_000

/** Compiling and locating cost kilobytes for each node. */
export function checkNodeCount(workflow: unknown): void {
  const { nodes } = Object(workflow)
  const count = typeof nodes === 'object' && nodes ? (Array.isArray(nodes) ? nodes : Object.keys(nodes)).length : 0
  if (count > maxNodes) throw new FlowjigError('limit', `The workflow has over ${maxNodes} nodes. Split it.`)
}
