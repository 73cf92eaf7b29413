import { z } from 'zod'
import { operation } from '../../core/operation.ts'
import { changeOutput, changeText } from '../change/shapes.ts'
import { mode } from '../library/shapes.ts'
import { deployOperation } from '../n8n/operations/deploy.ts'
import { localField, usesLocal } from '../n8n/settings.ts'
import { diagnosisLines, webhookLines, workflowId } from '../n8n/shapes.ts'
import { changeSchema, formatIssue, issueSchema } from '../rules/issue.ts'
import { trialResult } from '../trial/result.ts'
import type { Workflow } from '../workflow.ts'
import { attemptSchema } from './errors.ts'

const description = z.string().trim().min(1, 'Say what the workflow should do.').max(20_000)

const guidance = z.object({
  mode,
  sources: z.array(z.string()).describe("The library's entries that the prompt shows."),
  warnedRules: z.array(z.string()).describe('The rules that it warns of.'),
})

export const workflowPrompt = operation({
  name: 'workflow_prompt',
  description: 'Call first to write an n8n workflow: gives the draft syntax, and the nodes and traps for this request.',
  effect: 'read',
  toolset: 'workflows',
  commands: [{ usage: 'prompt <description...>', example: 'flowjig prompt post new form entries to Slack' }],
  input: z.object({ description: description.describe("The user's whole request") }),
  output: guidance.extend({
    prompt: z.string(),
    nodes: z
      .array(
        z.object({
          type: z.string(),
          operation: z.string().optional(),
          signature: z.boolean().describe('False where only an example is shown.'),
        }),
      )
      .describe('The nodes that it describes.'),
  }),
  async handler({ description }, context) {
    const [{ writePrompt }, { syncIfAtHand }, { Recorder }] = await Promise.all([
      import('./prompt.ts'),
      import('./at-hand.ts'),
      import('../library/record.ts'),
    ])
    await syncIfAtHand(context)
    const written = await writePrompt(context, description)
    await Recorder.begin(context, description, written, { openIn: context.caller.session })
    const { prompt, picks, catalog } = written
    const nodes = picks.map(({ node, action, signature }) => ({
      type: catalog.shortName(node.type),
      operation: action.id || undefined,
      signature,
    }))
    const next =
      'For other nodes or a parameter shown as …, use node_search and node_get. Then workflow_trial with sample input, and workflow_deploy.'
    return { prompt: `${prompt}\n\n${next}`, nodes, ...guidance.parse(written.guidance) }
  },
  text: ({ prompt }) => prompt,
})

const modelFields = {
  model: z.string().min(1).optional().describe('The model to call, in place of the configured one.'),
  trial: z.boolean().default(true).describe('Skip the trial on n8n.'),
  local: localField,
}

const built = guidance.extend({
  workflowId: z.string().nullable().describe('Null in a dry run.'),
  name: z.string(),
  workflow: z.custom<Workflow>().describe("n8n's JSON."),
  draft: z.string(),
  generationAttempts: z.number(),
  activationRequired: z.boolean(),
  credentialsNeeded: deployOperation.output.shape.credentialsNeeded,
  dryRun: z.boolean(),
  active: z.boolean(),
  url: z.string().optional().describe("The workflow in n8n's editor."),
  webhooks: deployOperation.output.shape.webhooks,
  issues: z.array(issueSchema).describe('The warnings that are left.'),
  fixes: z.array(changeSchema).describe('What repair changed.'),
  trial: trialResult.optional(),
  attempts: z.array(attemptSchema),
  notes: z.array(z.string()),
})

type Built = z.output<typeof built>

function trialLines(trial: Built['trial']): string[] {
  if (!trial) return []
  if (trial.error) return ['Its trial on sample data failed.', ...diagnosisLines(trial.error)]
  const { response } = trial
  return [
    `Its trial on sample data passed${response ? `, with ${response.status} ${JSON.stringify(response.body)}` : '.'}`,
  ]
}

const findings = ({ credentialsNeeded, issues, trial, notes }: Built) => [
  ...trialLines(trial),
  ...credentialsNeeded.map(({ service, description }) => `Needs ${service}. ${description}`),
  ...issues.filter(({ severity }) => severity === 'warning').map(formatIssue),
  ...notes,
]

export const workflowBuild = operation({
  name: 'workflow_build',
  description: 'Have a model write a workflow from plain English, then check, repair, try and deploy it.',
  effect: 'write',
  commands: [
    { usage: 'build <description...>', example: 'flowjig build every day at 9, post Good morning to Slack --dry-run' },
  ],
  input: z.object({
    description: description.describe('What the workflow should do.'),
    dryRun: z.boolean().optional().describe('Print the draft, and contact no n8n.'),
    name: z.string().min(1).max(128).optional().describe('A name, in place of the one that the model chooses.'),
    activate: z.boolean().optional().describe('Make it live, unless its trial fails.'),
    ...modelFields,
  }),
  output: built,
  local: usesLocal,
  handler: async (input, context) => (await import('./build.ts')).build(context, input),
  text(result) {
    // Comments, so that the output of a dry run can be saved as a draft.
    if (result.dryRun)
      return [result.draft.trimEnd(), ...findings(result).map((line) => line.replace(/^/gm, '# '))].join('\n')
    const { name, workflowId, active, url } = result
    const head = `Deployed "${name}" as ${workflowId}, ${active ? 'active' : 'inactive'}: ${url}`
    return [head, ...webhookLines({ ...result, workflowId: '', url: '' }), ...findings(result)].join('\n')
  },
  failed: ({ trial }) => trial?.ok === false,
})

export const workflowReplace = operation({
  name: 'workflow_replace',
  description: 'Have a model change a deployed workflow. All that it is not asked to change is kept.',
  effect: 'write',
  commands: [
    { usage: 'replace <id> <description...>', example: 'flowjig replace 4fKq8ZtY1cWm also send each order to Slack' },
  ],
  input: z.object({
    id: workflowId,
    description: description.describe('The change, or what the workflow should now do.'),
    dryRun: z.boolean().optional().describe('Only show the diff.'),
    name: z.string().min(1).max(128).optional().describe('A new name.'),
    activate: z.boolean().optional().describe('Make the change live, unless its trial fails.'),
    ...modelFields,
  }),
  output: built.extend(changeOutput.shape),
  local: usesLocal,
  handler: async (input, context) => (await import('./replace.ts')).replace(context, input),
  text: (result) => [changeText(result), ...trialLines(result.trial)].join('\n'),
  failed: ({ trial }) => trial?.ok === false,
})
