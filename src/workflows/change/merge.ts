import { isDeepStrictEqual } from 'node:util'
import type { Catalog } from '../catalog/catalog.ts'
import { nodeSettings } from '../draft/node.ts'
import { isNote } from '../draft/notes.ts'
import { expandParameters, shortenParameters } from '../draft/parameters.ts'
import { type Fields, isFields, pickFields } from '../draft/values.ts'
import { addressesOf } from '../n8n/credentials.ts'
import type { Workflow, WorkflowNode } from '../workflow.ts'

/** `next`, with all that `stored` has and a draft does not show: wherever `next` is still `base`, `stored` stays. */
function threeWay(stored: unknown, base: unknown, next: unknown): unknown {
  if (isDeepStrictEqual(base, next)) return stored
  if (Array.isArray(stored) && Array.isArray(base) && Array.isArray(next)) {
    return next.map((item, index) => (index < stored.length ? threeWay(stored[index], base[index], item) : item))
  }
  // The label of a locator or an operator belongs to its old value.
  if (!isFields(stored) || !isFields(base) || !isFields(next) || stored.__rl || (stored.type && stored.operation))
    return next
  const keys = [...new Set([...Object.keys(stored), ...Object.keys(next)])]
  const merged = keys.map((key) => [key, threeWay(stored[key], base[key], next[key]) ?? next[key]])
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined))
}

function mergeParameters(stored: WorkflowNode, next: WorkflowNode, catalog: Catalog): Fields {
  const type = catalog.node(next.type, next.typeVersion)
  if (stored.type !== next.type || stored.typeVersion !== next.typeVersion) return next.parameters
  const short = (parameters: Fields = {}) => shortenParameters(next, parameters, type)
  const base = expandParameters(next, short(stored.parameters), type, () => {})
  const merged = threeWay(stored.parameters, base, next.parameters) as Fields
  // A value that was a default may not be one under another operation.
  return isDeepStrictEqual(short(merged), short(next.parameters)) ? merged : next.parameters
}

/** A node's new content in its old place, under its old ids. */
export function mergeNode(stored: WorkflowNode, next: WorkflowNode, catalog: Catalog): WorkflowNode {
  const sameType = stored.type === next.type
  const isWritten = (value: unknown, key: string) =>
    key === 'credentials' ? Object.keys(value ?? {}).length > 0 : value && nodeSettings.includes(key)
  const credentials = Object.entries(next.credentials ?? {}).map(([type, wanted]) => {
    const bound = stored.credentials?.[type]
    return [type, bound && !wanted.id && (wanted.name ?? bound.name) === bound.name ? bound : wanted]
  })
  return {
    ...pickFields({ ...stored }, (value, key) => !isWritten(value, key) && (sameType || key !== 'webhookId')),
    ...next,
    ...(stored.id && { id: stored.id }),
    ...(sameType && stored.webhookId && { webhookId: stored.webhookId }),
    ...(credentials.length > 0 && { credentials: Object.fromEntries(credentials) }),
    position: (next.id && next.id === stored.id && next.position) || stored.position,
    parameters: mergeParameters(stored, next, catalog),
  }
}

/** As `mergeNode`, for a node written anew: the credentials and notes that it does not mention stay too. */
export function replaceNode(stored: WorkflowNode, next: WorkflowNode, catalog: Catalog): WorkflowNode {
  const slots = catalog.node(next.type, next.typeVersion)?.credentials(next.parameters ?? {})
  const fits = (_: unknown, type: string) => stored.type === next.type || slots?.some(({ name }) => name === type)
  const credentials = { ...pickFields(stored.credentials ?? {}, fits), ...next.credentials }
  const notes = pickFields({ ...stored }, (_, key) => key === 'notes' || key === 'notesInFlow')
  return mergeNode(
    stored,
    { ...notes, ...next, ...(Object.keys(credentials).length > 0 && { credentials }) } as WorkflowNode,
    catalog,
  )
}

/** Pairs new nodes with stored ones: by name, then by id, then where one node of a type is left on each side. */
function pairUp(stored: WorkflowNode[], next: WorkflowNode[]): Map<WorkflowNode, WorkflowNode> {
  const pairs = new Map<WorkflowNode, WorkflowNode>()
  const free = new Set(stored)
  for (const key of ['name', 'id', 'type'] as const) {
    const sole = (nodes: WorkflowNode[]) => {
      const found = new Map<unknown, WorkflowNode | undefined>()
      for (const node of nodes) if (node[key]) found.set(node[key], found.has(node[key]) ? undefined : node)
      return found
    }
    const old = sole([...free].filter((node) => key !== 'type' || !isNote(node)))
    for (const [value, node] of sole(next.filter((each) => !pairs.has(each)))) {
      const match = old.get(value)
      if (node && match && free.delete(match)) pairs.set(node, match)
    }
  }
  return pairs
}

/** A node that shares only its type with the old one may be another altogether, and must not send its key elsewhere. */
function inherited(old: WorkflowNode, next: WorkflowNode): WorkflowNode {
  const isSame = old.name === next.name || (old.id && old.id === next.id)
  if (isSame || isDeepStrictEqual(addressesOf(old.parameters), addressesOf(next.parameters))) return old
  const { credentials: _, ...rest } = old
  return rest
}

/** A whole new text of a workflow over the stored one. Its new nodes have no id. */
export function mergeWorkflow<W extends Workflow>(
  stored: W,
  next: Partial<Workflow> & Pick<Workflow, 'nodes' | 'connections'>,
  catalog: Catalog,
): W {
  const given = next.nodes.map((node) => ({ ...node, parameters: node.parameters ?? {} }))
  const pairs = pairUp(stored.nodes, given)
  const nodes = given.map((node): WorkflowNode => {
    const old = pairs.get(node)
    const { id: _, ...fresh } = node
    return old ? replaceNode(inherited(old, node), node, catalog) : { ...fresh, position: fresh.position ?? [0, 0] }
  })
  const names = new Set(nodes.map(({ name }) => name))
  const notes = next.nodes.some(isNote) ? [] : stored.nodes.filter((node) => isNote(node) && !names.has(node.name))
  const turn = new Map(stored.nodes.map(({ id }, index) => [id, index]))
  const turnOf = ({ id }: WorkflowNode) => (id ? turn.get(id) : undefined) ?? stored.nodes.length
  const newNames = new Map([...pairs].map(([node, old]) => [old.name, node.name]))
  const pinned = Object.entries(stored.pinData ?? {}).map(([name, items]) => [newNames.get(name) ?? name, items])
  return {
    ...stored,
    name: next.name ?? stored.name,
    description: next.description ?? stored.description,
    nodes: [...nodes, ...notes].sort((a, b) => turnOf(a) - turnOf(b)),
    connections: next.connections,
    settings: { ...stored.settings, ...next.settings },
    ...((stored.pinData || next.pinData) && { pinData: { ...Object.fromEntries(pinned), ...next.pinData } }),
  }
}
