import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { linksOf, type Workflow, type WorkflowNode } from '../../src/workflows/workflow.ts'

// biome-ignore lint/suspicious/noExplicitAny: n8n's own modules and data are untyped here
type Any = any

/** Drops what no run reads: row ids, labels, the unused side of a one-sided test, and a mapper's switches that are off. */
function withoutEditorState(this: Any, key: string, value: Any): unknown {
  const isRow = 'operator' in this || ('name' in this && 'type' in this && 'value' in this)
  if (key === 'id' && isRow) return undefined
  if (key === 'name' && 'operation' in this && 'type' in this) return undefined
  if (key === 'rightValue' && this.operator?.singleValue) return undefined
  if (key === 'cachedResultUrl' || (key === 'cachedResultName' && !value)) return undefined
  return value === false && ('mappingMode' in this || ('displayName' in this && 'id' in this)) ? undefined : value
}

/** What a workflow means to the n8n installed in `folder`, worked out with n8n's code and descriptions alone. */
export function meaningIn(folder: string): (workflow: Workflow) => unknown {
  const load = createRequire(join(resolve(folder), 'index.js'))
  const { NodeHelpers } = load('n8n-workflow')
  const { convertNodeToAiTool } = load('n8n/dist/tool-generation/ai-tools.js')
  const descriptions = ['n8n-nodes-base', '@n8n/n8n-nodes-langchain'].flatMap((name) =>
    load(join(resolve(folder), 'node_modules', name, 'dist/types/nodes.json')).flatMap((each: Any) => {
      const description = { ...each, name: `${name}.${each.name}` }
      const tool = each.usableAsTool && convertNodeToAiTool({ description: structuredClone(description) }).description
      return tool ? [description, tool] : [description]
    }),
  )

  function nodeMeaning(node: WorkflowNode) {
    const { id, position, webhookId, color, stickyNote, parameters, credentials = {}, ...rest } = node as Any
    const type = descriptions.find(
      ({ name, version }) => name === node.type && [version].flat().includes(node.typeVersion),
    )
    const run =
      type && NodeHelpers.getNodeParameters(type.properties, structuredClone(parameters), true, false, node, type)
    // Parameters that n8n ignores must survive too.
    return {
      ...Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== false && value !== null)),
      parameters: JSON.parse(JSON.stringify({ ...parameters, ...run }, withoutEditorState)),
      credentials: Object.entries<Any>(credentials).map(([kind, { name }]) => [kind, name]),
    }
  }

  return ({ name, nodes, connections, settings }) => {
    const links = linksOf(connections)
    const fromTheTop = nodes.toSorted((a, b) => a.position[1] - b.position[1] || a.position[0] - b.position[0])
    const feeds = (from: string, to: string) =>
      links.some((link) => link.type === 'main' && link.from === from && link.to === to)
    return {
      name,
      settings,
      nodes: Object.fromEntries(nodes.map((node) => [node.name, nodeMeaning(node)])),
      links: links.map((link) => JSON.stringify(link)).sort(),
      // n8n runs a node's branches in the order in which they stand on the canvas.
      branches: Object.fromEntries(
        nodes.map((node) => [node.name, fromTheTop.filter((to) => feeds(node.name, to.name)).map((to) => to.name)]),
      ),
    }
  }
}
