import { isFields, mapFields } from '../draft/values.ts'
import { codeParameters, isExpression } from '../script/parse.ts'
import { renameReferences } from '../script/references.ts'
import { connectionsOf, linksOf, type Workflow } from '../workflow.ts'

/** Texts whose `{{ }}` the node evaluates itself, with no `=` before them. */
const templates = new Set(['query', 'sqlQuery', 'html'])

/** Python is not parsed: its one way to name a node is `_('Name')`, or `_node['Name']` of old. */
const pythonReference = /(?<=(?<![\w.])_(?:\(|items\(|node\[)\s*)(["'])(.*?)\1/g

/** Renames a node, and every reference to it: links, pinned data, expressions and Code. */
export function renameNode<W extends Workflow>(workflow: W, from: string, to: string): W {
  const renamed = (name: string) => (name === from ? to : name)
  const respell = (value: unknown, key: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => respell(item, key))
    if (isFields(value)) return mapFields(value, respell)
    if (typeof value !== 'string') return value
    if (key === 'pythonCode')
      return value.replace(pythonReference, (all, _, name) => (name === from ? JSON.stringify(to) : all))
    if (isExpression(value) || templates.has(key)) return renameReferences(value, 'expression', renamed)
    return codeParameters.has(key) ? renameReferences(value, 'code', renamed) : value
  }
  const links = linksOf(workflow.connections).map((link) => ({
    ...link,
    from: renamed(link.from),
    to: renamed(link.to),
  }))
  const pinned = Object.entries(workflow.pinData ?? {}).map(([name, items]) => [renamed(name), items])
  return {
    ...workflow,
    nodes: workflow.nodes.map((node) => ({
      ...node,
      name: renamed(node.name),
      parameters: mapFields(node.parameters ?? {}, respell),
    })),
    connections: connectionsOf(links),
    ...(workflow.pinData && { pinData: Object.fromEntries(pinned) }),
  }
}
