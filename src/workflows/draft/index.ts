import { z } from 'zod'
import type { Capability } from '../../core/capability.ts'
import { operation } from '../../core/operation.ts'
import { isPath, workflowInput } from './input.ts'

const input = z.object({ workflow: workflowInput })

const workflowDraft = operation({
  name: 'workflow_draft',
  description: 'Write a workflow as a draft: short YAML with no ids, positions or default values.',
  effect: 'read',
  commands: [{ usage: 'draft <workflow>', example: 'flowjig draft export.json > orders.yaml' }],
  input,
  output: z.object({ draft: z.string() }),
  local: ({ workflow }) => isPath(workflow),
  async handler({ workflow }, context) {
    const [{ requireWorkflow }, { writeDraft }, { loadCatalog }] = await Promise.all([
      import('./read.ts'),
      import('./write.ts'),
      import('../catalog/load.ts'),
    ])
    return { draft: writeDraft(await requireWorkflow(context, workflow), await loadCatalog(context)) }
  },
  text: ({ draft }) => draft,
})

const workflowCompile = operation({
  name: 'workflow_compile',
  description: "Compile a draft into n8n's JSON, laid out and ready to import.",
  effect: 'read',
  commands: [{ usage: 'compile <workflow>', example: 'flowjig compile orders.yaml > orders.json' }],
  input,
  output: z.looseObject({ name: z.string(), nodes: z.array(z.unknown()), connections: z.unknown() }),
  local: ({ workflow }) => isPath(workflow),
  async handler({ workflow }, context) {
    const { requireWorkflow } = await import('./read.ts')
    return { ...(await requireWorkflow(context, workflow)) }
  },
})

export const graphShape = z.object({
  name: z.string(),
  form: z.enum(['draft', 'json']),
  readable: z.boolean().describe('False where the text is too broken to have a graph.'),
  nodes: z.array(
    z.object({
      name: z.string(),
      type: z.string(),
      title: z.string().describe("The type's name in n8n's editor."),
      trigger: z.boolean(),
      disabled: z.boolean(),
      line: z.number().optional(),
    }),
  ),
  links: z.array(
    z.object({
      from: z.string(),
      to: z.string(),
      type: z.string().describe('main, or a kind of AI attachment.'),
      label: z.string().describe('The output and input, where a node has several.'),
    }),
  ),
})

const workflowGraph = operation({
  name: 'workflow_graph',
  description: "A workflow's nodes and links, for drawing it. It may have mistakes.",
  effect: 'read',
  input,
  output: graphShape,
  local: ({ workflow }) => isPath(workflow),
  handler: async ({ workflow }, context) => (await import('./graph.ts')).graphOf(context, workflow),
})

export const draftCapability = {
  toolset: 'workflows',
  operations: [workflowDraft, workflowCompile, workflowGraph],
} satisfies Capability
