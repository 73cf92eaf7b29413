import type { Context } from '../../core/operation.ts'
import { redactText } from '../../platform/secrets.ts'
import { writeDraft } from '../draft/write.ts'
import { credentialsOf } from '../library/profile.ts'
import { safely, trialOf } from '../library/record.ts'
import { connect } from '../n8n/connect.ts'
import { deployOperation } from '../n8n/operations/deploy.ts'
import { sync } from '../n8n/sync.ts'
import { loadChecker } from '../rules/checker.ts'
import { generate, type Job } from './attempts.ts'
import { modelFor } from './models/model.ts'
import { writePrompt } from './prompt.ts'

/** A key that was typed into a request goes to no model. */
export function withoutSecrets(description: string): { request: string; notes: string[] } {
  const request = redactText(description)
  const note = 'The description holds a secret, which was kept from the model. Put it in an n8n credential.'
  return { request, notes: request === description ? [] : [note] }
}

export interface Order {
  description: string
  dryRun?: boolean
  name?: string
  activate?: boolean
  model?: string
  trial: boolean
  local?: boolean
}

export async function build(context: Context, input: Order) {
  const { dryRun = false, local } = input
  const model = await modelFor(context, input.model)
  if (!dryRun) {
    // A wrong address or key shows now, before a model call is paid for.
    const n8n = await connect(context, { local })
    await Promise.all([n8n.list('/workflows', {}, 1), sync(context, n8n)])
  }
  const { request, notes } = withoutSecrets(input.description)
  const prompt = await writePrompt(context, request)
  const { check, repair } = await loadChecker(context)
  const job: Job = {
    model,
    prompt,
    request,
    task: request,
    trial: dryRun || !input.trial ? undefined : { local },
    async mend(written) {
      const named = { ...written, name: input.name ?? written.name ?? request.slice(0, 60) }
      return { ...repair(named), found: check(named) }
    },
  }
  return generate(context, job, async (made, recorder) => {
    const { workflow, trial } = made
    await safely(context, () => recorder.keep(workflow, { trial: trialOf(trial) }))
    notes.push(...made.notes)
    const result = { ...made, name: workflow.name, draft: writeDraft(workflow, prompt.catalog), dryRun, notes }
    if (dryRun) {
      const credentialsNeeded = credentialsOf(workflow, prompt.catalog)
      return { ...result, workflowId: null, active: false, activationRequired: true, webhooks: [], credentialsNeeded }
    }

    const activate = input.activate && trial?.ok !== false
    if (input.activate && !activate) notes.push('It was left inactive, as its trial failed.')
    context.progress('Deploying…')
    const deployed = await context.invoke(deployOperation, { workflow: { ...workflow }, activate, local })
    const { workflowId, active, url, webhooks, credentialsNeeded } = deployed
    context.options.logger?.info('Workflow deployed', { workflowId, name: workflow.name, active })
    notes.push(...deployed.notes)
    return { ...result, workflowId, active, activationRequired: !active, url, webhooks, credentialsNeeded }
  })
}
