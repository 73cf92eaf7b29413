import { z } from 'zod'

export const workflowId = z.string().min(1).describe('Workflow id')

export const tag = z.object({ id: z.string(), name: z.string() })

/** Whether a workflow is live, and where it can be called. */
export const liveState = z.object({
  workflowId: z.string(),
  name: z.string(),
  active: z.boolean(),
  url: z.string().describe("The workflow in n8n's editor."),
  webhooks: z.array(z.object({ node: z.string(), kind: z.string(), method: z.string(), url: z.string() })),
})

export const webhookLines = ({ active, webhooks }: z.output<typeof liveState>): string[] =>
  webhooks.map(({ method, url }) => `${method} ${url}${active ? '' : ' (once active)'}`)

export const diagnosis = z.object({
  node: z.string().optional(),
  message: z.string(),
  at: z.string().optional().describe('The parameter or the line of code that failed.'),
  input: z.unknown().optional().describe('The item that the node was working on.'),
  fix: z.string().optional().describe('The likely fix.'),
})

export const diagnosisLines = ({ node, message, at, input, fix }: z.output<typeof diagnosis>): string[] =>
  [
    `Failed${node ? ` at "${node}"` : ''}: ${message}`,
    at && `  in ${at}`,
    input !== undefined && `  input: ${JSON.stringify(input)}`,
    fix && `  likely fix: ${fix}`,
  ].filter((line) => typeof line === 'string')
