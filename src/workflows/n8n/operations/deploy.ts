import { z } from 'zod'
import { operation } from '../../../core/operation.ts'
import { workflowEdit } from '../../change/index.ts'
import { changeOutput, changeText } from '../../change/shapes.ts'
import { isPath, workflowInput } from '../../draft/input.ts'
import { formatIssue, issueSchema } from '../../rules/issue.ts'
import { localField, usesLocal } from '../settings.ts'
import { liveState, webhookLines } from '../shapes.ts'

const output = liveState.extend({
  created: z.boolean().describe('False where the very same workflow was already there, or `id` was given.'),
  credentialsNeeded: z.array(z.object({ service: z.string(), credentialType: z.string(), description: z.string() })),
  issues: z.array(issueSchema),
  notes: z.array(z.string()),
  change: changeOutput.optional().describe('With `id`: the diff, and whether it is live.'),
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
    // A replacement is an edit, which asks for itself.
    if (!input.activate || input.id) return undefined
    return { grant: 'activate', question: await (await import('../deploy.ts')).deployQuestion(context, input) }
  },
  async handler({ id, name, ...input }, context) {
    if (!id) return (await import('../deploy.ts')).deploy(context, { ...input, name })
    const change = await context.invoke(workflowEdit, { ...input, id, edits: name ? [{ set: { name } }] : undefined })
    return output.parse({ ...change, created: false, change })
  },
  text: (deployed) =>
    deployed.change
      ? changeText(deployed.change)
      : [
          `${deployed.created ? 'Deployed' : 'Already deployed'} "${deployed.name}" as ${deployed.workflowId}, ${deployed.active ? 'active' : 'inactive'}: ${deployed.url}`,
          ...webhookLines(deployed),
          ...deployed.credentialsNeeded.map(({ service, description }) => `Needs ${service}. ${description}`),
          ...deployed.issues.filter(({ severity }) => severity === 'warning').map(formatIssue),
          ...deployed.notes,
        ].join('\n'),
})
