import type { Workflow } from '../workflow.ts'
import { maxPort } from './limits.ts'
import { isFields } from './values.ts'

const isTarget = (target: unknown) =>
  isFields(target) && typeof target.node === 'string' && Number.isInteger(target.index ?? 0)

const isOutputs = (outputs: unknown) =>
  Array.isArray(outputs) &&
  outputs.length <= maxPort &&
  outputs.every((targets) => targets === null || (Array.isArray(targets) && targets.every(isTarget)))

/** Why code that takes a workflow's shape for granted cannot take this one. */
export function flawIn({ nodes, connections = {} }: Workflow): string | undefined {
  if (!Array.isArray(nodes)) return 'it has no list of "nodes"'
  const names = new Set<string>()
  for (const [index, node] of nodes.entries()) {
    if (!isFields(node) || typeof node.name !== 'string') return `node ${index + 1} has no name`
    if (typeof node.type !== 'string') return `"${node.name}" has no type`
    if (!(Number(node.typeVersion ?? 1) > 0 && Number(node.typeVersion ?? 1) < 1e6))
      return `"${node.name}" has no valid typeVersion`
    if (!isFields(node.parameters ?? {})) return `the parameters of "${node.name}" are not an object`
    if (names.has(node.name)) return `two nodes are named "${node.name}"`
    names.add(node.name)
  }
  if (!isFields(connections)) return '"connections" is not an object'
  const from = Object.keys(connections).find(
    (name) => !isFields(connections[name]) || !Object.values(connections[name]).every(isOutputs),
  )
  return from === undefined ? undefined : `the connections of "${from}" are malformed`
}
