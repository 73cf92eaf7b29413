import { choicesOf, type NodeDescription, type Property } from './description.ts'

/* n8n derives two kinds of node type at start-up, which its packages do not describe. */

const hidden = (name: string, value: unknown): Property => ({ name, displayName: name, type: 'hidden', default: value })

const sendAndWait = ({ properties }: NodeDescription) =>
  properties.find((each) => each.name === 'operation' && choicesOf(each).some(({ value }) => value === 'sendAndWait'))

/** The node as a tool that an agent calls. */
function asTool(node: NodeDescription): NodeDescription {
  const { usableAsTool, ...rest } = node
  const base = { ...rest, ...(typeof usableAsTool === 'object' && usableAsTool.replacements) }
  const has = (name: string) => base.properties.some((property) => property.name === name)
  const added: Property[] = []
  if (!has('toolDescription')) {
    const describesItself = has('resource') || has('operation')
    if (describesItself) {
      const options = ['auto', 'manual'].map((value) => ({ name: value, value }))
      added.push({ ...hidden('descriptionType', 'auto'), type: 'options', noDataExpression: true, options })
    }
    added.push({
      name: 'toolDescription',
      displayName: 'Description',
      type: 'string',
      default: base.description,
      required: true,
      ...(describesItself && { displayOptions: { show: { descriptionType: ['manual'] } } }),
    })
  }
  return {
    ...base,
    name: `${node.name}Tool`,
    displayName: `${base.displayName} Tool`,
    inputs: [],
    outputs: ['ai_tool'],
    outputNames: undefined,
    properties: [...added, ...base.properties],
  }
}

/** The node as a step that has a person approve an agent's tool calls. */
function asReview(node: NodeDescription): NodeDescription {
  const resource = sendAndWait(node)?.displayOptions?.show?.resource?.[0]
  const fixed: Record<string, unknown> = { resource, operation: 'sendAndWait', responseType: 'approval' }
  const message = { ...hidden('message', '=The agent wants to run {{ $tool.name }}'), type: 'string', required: true }
  const properties = node.properties.flatMap((property) => {
    if (property.name === 'message') return []
    if (!Object.hasOwn(fixed, property.name)) return [property]
    return fixed[property.name] ? [hidden(property.name, fixed[property.name])] : []
  })
  return {
    ...node,
    name: `${node.name}HitlTool`,
    description: "Has a person approve an agent's tool calls",
    usableAsTool: undefined,
    inputs: [{ type: 'ai_tool', displayName: 'Tool', required: true }],
    outputs: [{ type: 'ai_tool', displayName: 'Human review' }],
    properties: [message, ...properties],
  }
}

/** By the ending that each adds to a type's name. */
export const variants = {
  Tool: { applies: (node: NodeDescription) => Boolean(node.usableAsTool), derive: asTool },
  HitlTool: {
    applies: (node: NodeDescription) =>
      Boolean(!node.name.endsWith('Tool') && node.webhooks?.length && sendAndWait(node)),
    derive: asReview,
  },
}

export type Variant = keyof typeof variants
