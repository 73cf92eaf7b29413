import type { Catalog } from '../catalog/catalog.ts'
import { type Link, linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'
import { Ends, linkLines } from './links.ts'
import { attachments, shortenNode } from './node.ts'
import { shortenNote } from './notes.ts'
import { printYaml } from './print.ts'
import { type Fields, mapFields, pickFields } from './values.ts'

/** The links in the order in which n8n follows them: since execution order v1, from the top of the canvas down. */
function inRunningOrder({ nodes, connections, settings }: Workflow): Link[] {
  const positions = new Map(nodes.map(({ name, position }) => [name, position]))
  const at = ({ to }: Link, axis: number) => Number(positions.get(to)?.[axis]) || 0
  const links = linksOf(connections)
  if (settings && settings.executionOrder !== 'v1') return links
  const turn = new Map(nodes.map(({ name }, index) => [name, index]))
  const source = ({ from }: Link) => turn.get(from) ?? -1
  return links.sort((a, b) => source(a) - source(b) || at(a, 1) - at(b, 1) || at(a, 0) - at(b, 0))
}

const keyOfKind = new Map([...attachments].map(([key, kind]) => [kind, key]))

/** Parts the links into sub-nodes, by the node that uses them, and arrows. */
export function sortLinks(workflow: Workflow): { attached: Map<string, Fields>; arrows: Link[] } {
  const names = new Set(workflow.nodes.map(({ name }) => name))
  const lists = new Map<string, Record<string, string[]>>()
  const links = inRunningOrder(workflow)
  const arrows = new Set(links)
  for (const link of links.toSorted((a, b) => a.input - b.input)) {
    const key = keyOfKind.get(link.type)
    if (!key || link.output > 0 || !names.has(link.to)) continue
    const own = lists.get(link.to) ?? {}
    if (link.input !== (key === 'tools' ? 0 : (own[key]?.length ?? 0))) continue
    lists.set(link.to, { ...own, [key]: [...(own[key] ?? []), link.from] })
    arrows.delete(link)
  }
  const bare = (own: Record<string, string[]>) =>
    Object.fromEntries(Object.entries(own).map(([key, list]) => [key, key === 'tools' || list[1] ? list : list[0]]))
  return { attached: new Map([...lists].map(([name, own]) => [name, bare(own)])), arrows: [...arrows] }
}

/** A workflow as the value of its draft. */
export function draftOf(workflow: Workflow, catalog: Catalog): { nodes: Fields; links?: string } & Fields {
  const { attached, arrows } = sortLinks(workflow)
  // n8n runs a workflow whose settings name no order in the old one.
  const stated = workflow.settings ? { executionOrder: 'v0', ...workflow.settings } : {}
  const settings = pickFields(stated, (value, key) => key !== 'executionOrder' || value !== 'v1')
  const nodes = Object.fromEntries(
    workflow.nodes.map((node) => [node.name, shortenNode(node, catalog, attached.get(node.name))]),
  )
  const notes = pickFields(mapFields(nodes, shortenNote), (note) => note !== undefined)
  const lines = linkLines(arrows, new Ends(workflow.nodes, catalog))
  return {
    name: workflow.name,
    description: workflow.description || undefined,
    settings: Object.keys(settings).length > 0 ? settings : undefined,
    nodes: pickFields(nodes, (_, name) => !Object.hasOwn(notes, name)),
    links: lines.length > 0 ? `${lines.join('\n')}\n` : undefined,
    notes: Object.keys(notes).length > 0 ? notes : undefined,
  }
}

/** The draft of a well-formed workflow. It leaves out ids, positions, pinned data and default values. */
export const writeDraft = (workflow: Workflow, catalog: Catalog): string => printYaml(draftOf(workflow, catalog), 2)

/** One entry of a draft's `nodes`. */
export const writeNode = (node: WorkflowNode, catalog: Catalog): string =>
  printYaml({ [node.name]: shortenNode(node, catalog) })
