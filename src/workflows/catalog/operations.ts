import { z } from 'zod'
import { operation } from '../../core/operation.ts'

export const nodeSearch = operation({
  name: 'node_search',
  description: 'Find n8n nodes and operations by need, such as "add a row to a spreadsheet".',
  effect: 'read',
  toolset: 'workflows',
  commands: [{ usage: 'node search <query...>', example: 'flowjig node search add a row to a spreadsheet' }],
  input: z.object({
    query: z.string().trim().min(1).max(2000).describe('What the node should do'),
    limit: z.int().min(1).max(50).default(5).describe('Most results'),
  }),
  output: z.object({
    nodes: z.array(
      z.object({
        type: z.string().describe('As a draft names it.'),
        operation: z.string().optional(),
        name: z.string(),
        description: z.string(),
        trigger: z.boolean(),
        score: z.number(),
      }),
    ),
  }),
  async handler({ query, limit }, context) {
    const [{ loadCatalog }, { finderFor }] = await Promise.all([import('./load.ts'), import('./search/finder.ts')])
    const catalog = await loadCatalog(context)
    const found = finderFor(context, catalog).search(query, limit)
    const nodes = found.map(({ node, action, score }) => ({
      type: catalog.shortName(node.type),
      operation: action.id || undefined,
      name: node.description.displayName,
      description: action.label,
      trigger: node.isTrigger,
      score: Number(score.toFixed(2)),
    }))
    return { nodes }
  },
  text: ({ nodes }) =>
    nodes
      .map(({ type, operation, description }) => `${[type, operation].join(' ').trim()}: ${description}`)
      .join('\n') || 'No node fits. httpRequest calls any API, and code runs JavaScript.',
})

export const nodeGet = operation({
  name: 'node_get',
  description:
    "A node's parameters, output and draft example. * is required; the first choice is the default; <id|url> is a locator; field is a field's name.",
  effect: 'read',
  toolset: 'workflows',
  commands: [{ usage: 'node get <type> [operation]', example: 'flowjig node get slack message.post' }],
  input: z.object({
    type: z.string().min(1).max(300).describe('Such as slack'),
    operation: z.string().optional().describe('Such as message.post'),
    version: z.number().optional().describe('Default: newest'),
    parameter: z.string().optional().describe('Only this one, in full'),
  }),
  output: z.object({
    type: z.string().describe('As a draft names it.'),
    fullType: z.string(),
    version: z.number(),
    versions: z.array(z.number()),
    operation: z.string().optional(),
    description: z.string(),
    parameters: z
      .array(z.string())
      .describe('The signature: a line for each condition under which parameters are read.'),
    shortened: z.array(z.string()).describe('The parameters that are not shown in full.'),
    links: z.array(z.string()).optional(),
    credentials: z.array(z.string()).optional(),
    output: z.string().optional().describe('The shape of an output item, where it is known.'),
    note: z.string().optional(),
    example: z.string().optional().describe("Entries for a draft's nodes."),
    otherOperations: z.string().optional(),
  }),
  async handler(wanted, context) {
    const [{ loadCatalog }, { explainNode }] = await Promise.all([import('./load.ts'), import('./explain/explain.ts')])
    return explainNode(await loadCatalog(context), wanted)
  },
  text: (node) =>
    [
      `${node.type}@${node.version}${node.operation ? ` ${node.operation}` : ''}: ${node.description}`,
      ...node.parameters.map((line) => `  ${line}`),
      node.shortened.length > 0 && `More with parameter: ${node.shortened.join(', ')}`,
      ...(node.links ?? []),
      node.credentials?.length && `Credential: ${node.credentials.join(', ')}`,
      node.output && `Gives ${node.output}`,
      node.note,
      node.otherOperations && `Other operations: ${node.otherOperations}`,
      node.example && `Example:\n${node.example}`,
    ]
      .filter(Boolean)
      .join('\n'),
})
