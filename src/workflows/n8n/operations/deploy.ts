import { z } from 'zod'
import { operation } from '../../../core/operation.ts'
import { isPath, workflowInput } from '../../draft/input.ts'
import { formatIssue, issueSchema } from '../../rules/issue.ts'
import { localField, usesLocal } from '../settings.ts'
import { liveState, webhookLines } from '../shapes.ts'

const output = liveState.extend({
  created: z.boolean().describe('False where the very same workflow was already there, or `id` was given.'),
  credentialsNeeded: z.array(z.object({ service: z.string(), credentialType: z.string(), description: z.string() })),
  issues: z.array(issueSchema),
  notes: z.array(z.string()),
})

export const deployOperation = operation({
  name: 'workflow_deploy',
  description: 'Check a workflow and save it to n8n, inactive unless `activate`.',
  toolset: 'workflows',
  effect: 'write',
  commands: [{ usage: 'deploy <workflow>', example: 'flowjig deploy greet.yaml --activate' }],
  input: z.object({
    workflow: workflowInput,
    activate: z.boolean().optional().describe('Make it live'),
    id: z.string().min(1).optional().describe('Replace this workflow'),
    name: z.string().min(1).optional().describe('Another name'),
    local: localField,
  }),
  output,
  local: (input) => usesLocal(input) || isPath(input.workflow),
  async approval(input, context) {
    if (!input.activate || input.id) return undefined
    return { grant: 'activate', question: await (await import('../deploy.ts')).deployQuestion(context, input) }
  },
  handler: async (input, context) => (await import('../deploy.ts')).deploy(context, input),
  text: (deployed) =>
    [
      `${deployed.created ? 'Deployed' : 'Already deployed'} "${deployed.name}" as ${deployed.workflowId}, ${deployed.active ? 'active' : 'inactive'}: ${deployed.url}`,
      ...webhookLines(deployed),
      ...deployed.credentialsNeeded.map(({ service, description }) => `Needs ${service}. ${description}`),
      ...deployed.issues.filter(({ severity }) => severity === 'warning').map(formatIssue),
      ...deployed.notes,
    ].join('\n'),
})
