import { z } from 'zod'
import type { Capability } from '../../core/capability.ts'
import { operation } from '../../core/operation.ts'
import { clip } from '../../core/values.ts'
import { macroId, values } from '../../macros/shapes.ts'
import { localField, usesLocal } from '../../workflows/n8n/settings.ts'

const call = operation({
  name: 'workflow_call',
  description: "Call an active n8n workflow's webhook, once, and return its answer. A macro's step can be this.",
  effect: 'destructive',
  role: 'runner',
  commands: [{ usage: 'call <id>', example: `flowjig call 4kXv9TqLm2ZpA1bC --body '{"email": "ada@example.com"}'` }],
  input: z.object({
    id: z.string().min(1).describe("The workflow's id."),
    body: z.unknown().optional().describe('JSON. It goes as the query where the webhook takes GET.'),
    local: localField,
  }),
  output: z.object({ status: z.number(), body: z.unknown() }),
  local: usesLocal,
  async handler({ id, body, local }, context) {
    const n8n = await (await import('../../workflows/n8n/connect.ts')).connect(context, { local })
    return (await import('../../workflows/n8n/webhooks.ts')).callWebhook(n8n, id, { body })
  },
  text: ({ status, body }) => `${status >= 400 ? `The workflow answered ${status}: ` : ''}${clip(body, Infinity)}`,
  failed: ({ status }) => status >= 400,
})

const exportMacro = operation({
  name: 'macro_export',
  description: 'Print a macro over HTTP upstreams as an n8n workflow, or name the step that cannot be carried over.',
  effect: 'read',
  role: 'editor',
  commands: [
    { usage: 'macro export <id>', example: `flowjig macro export report --n8n --schedule '0 9 * * 1' > report.json` },
  ],
  input: z.object({
    id: macroId,
    n8n: z.boolean().optional().describe('As an n8n workflow, the only form so far.'),
    schedule: z
      .string()
      .regex(/^[\w*,/-]+(?: +[\w*,/-]+){4,5}$/, 'Use a cron expression, such as "0 9 * * 1"')
      .optional()
      .describe('A cron expression. Without one, the workflow is started by hand.'),
    input: values.optional().describe("The macro's inputs, which are written into the workflow."),
  }),
  output: z.object({ workflow: values, notes: z.array(z.string()).describe('What to do, or what differs, in n8n.') }),
  handler: async (input, context) => (await import('./export.ts')).exportMacro(input, context),
  text: ({ workflow }) => JSON.stringify(workflow, null, 2),
})

export const joinsCapability = { toolset: 'macros', operations: [call, exportMacro] } satisfies Capability
