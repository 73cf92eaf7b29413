import { randomUUID } from 'node:crypto'
import { linkId } from '../draft/compile.ts'
import { column, row } from '../draft/layout.ts'
import { isNote } from '../draft/notes.ts'
import { pickFields } from '../draft/values.ts'
import { connectionsOf, linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'

/** Stands each new node beside one that it is linked to, and moves no other. */
function place({ nodes, connections }: Workflow): WorkflowNode[] {
  const placed = new Map(nodes.filter(({ id }) => id).map((node) => [node.name, node]))
  const links = linksOf(connections)
  const beside = (name: string, dx: number, dy: number): [number, number][] => {
    const [x, y] = placed.get(name)?.position ?? []
    return x === undefined || y === undefined ? [] : [[x + dx, y + dy]]
  }
  // The compiler's layout has put a draft's nodes in the order of the flow.
  const fresh = nodes
    .filter(({ id }) => !id)
    .sort((a, b) => a.position[0] - b.position[0] || a.position[1] - b.position[1])
  for (const node of fresh) {
    const others = [...placed.values()]
      .filter((other) => isNote(node) || !isNote(other))
      .map(({ position }) => position)
    const after = links.flatMap(({ from, to, type }) =>
      to === node.name && type === 'main' ? beside(from, column, 0) : [],
    )
    const before = links.flatMap(({ from, to, type }) =>
      from !== node.name ? [] : type === 'main' ? beside(to, -column, 0) : beside(to, 0, row),
    )
    const below = others.reduce<[number, number]>(
      ([x, y], at) => [Math.min(x, at[0]), Math.max(y, at[1] + row)],
      others[0] ?? [0, 0],
    )
    let [x, y] = after[0] ?? before[0] ?? below
    const near = others.filter((at) => Math.abs(at[0] - x) < column * 0.7).sort((a, b) => a[1] - b[1])
    for (const [, taken] of near) if (Math.abs(taken - y) < row * 0.7) y = taken + row
    placed.set(node.name, { ...node, id: randomUUID(), position: [x, y] })
  }
  return nodes.map((node) => placed.get(node.name) ?? node)
}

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
