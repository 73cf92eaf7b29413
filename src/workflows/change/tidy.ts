import { linkId } from '../draft/compile.ts'
import { pickFields } from '../draft/values.ts'
import { connectionsOf, linksOf, type Workflow } from '../workflow.ts'
import { place } from './place.ts'

/** Stored connections stay as they are, order and empty outputs included, wherever a node's links are the same. */
function keepConnections(stored: Workflow, next: Workflow): Workflow['connections'] {
  const ordered = stored.settings?.executionOrder !== 'v1'
  const signature = (from: string, { connections }: Workflow) => {
    const own = Object.hasOwn(connections, from) ? connections[from] : undefined
    const ids = linksOf({ [from]: own ?? {} }).map(linkId)
    return String(ordered ? ids : ids.sort())
  }
  const names = new Set(next.nodes.map(({ name }) => name))
  const kept = pickFields(
    stored.connections,
    (_, from) => names.has(from) && signature(from, stored) === signature(from, next),
  )
  return { ...connectionsOf(linksOf(next.connections)), ...kept } as Workflow['connections']
}

/** Makes a changed workflow ready to save: new nodes get an id and a place, and removed ones leave nothing behind. */
export function tidy<W extends Workflow & { nodeGroups?: { nodeIds: string[] }[] }>(stored: W, next: W): W {
  const nodes = place(next)
  const names = new Set(nodes.map(({ name }) => name))
  const ids = new Set(nodes.map(({ id }) => id))
  const wasNode = new Set(stored.nodes.map(({ name }) => name))
  const groups = next.nodeGroups?.map((group) => ({ ...group, nodeIds: group.nodeIds.filter((id) => ids.has(id)) }))
  return {
    ...next,
    nodes,
    connections: keepConnections(stored, next),
    ...(next.pinData && { pinData: pickFields(next.pinData, (_, name) => names.has(name) || !wasNode.has(name)) }),
    ...(groups && { nodeGroups: groups.filter(({ nodeIds }) => nodeIds.length > 0) }),
  }
}
