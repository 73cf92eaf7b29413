import { join } from 'node:path'
import type { Context } from '../../core/operation.ts'
import { packageFolder } from '../../platform/package.ts'
import { workflowBuild } from '../generate/operations.ts'
import { modelSettings } from '../generate/settings.ts'
import { connect } from './connect.ts'
import { stateOf } from './describe.ts'
import { deployOperation } from './operations/deploy.ts'
import { publish, unpublish } from './publish.ts'
import type { StoredWorkflow } from './stored.ts'
import { callWebhook } from './webhooks.ts'

const name = 'Flowjig demo'
const request = { name: 'Ada' }
const sentence =
  'On a POST to the webhook path flowjig-demo, take {name} and answer {"greeting": "Hello, <name>!"}. ' +
  'If name is missing or blank, answer 400 with {"error": "name is required"}.'

async function written(context: Context, local: boolean): Promise<string> {
  context.progress(`Building from: ${sentence}`)
  const { workflowId } = await context.invoke(workflowBuild, { description: sentence, name, local })
  return String(workflowId)
}

async function fromExample(context: Context, local: boolean): Promise<string> {
  const workflow = join(packageFolder, 'examples', 'workflows', 'greet.yaml')
  context.progress(`Checking and deploying ${workflow}…`)
  return (await context.invoke(deployOperation, { workflow, name, local })).workflowId
}

export async function demo(context: Context, { local, example }: { local: boolean; example?: boolean }) {
  const n8n = await connect(context, { local })
  const { anthropicApiKey, openaiApiKey, openaiBaseUrl } = context.use(modelSettings)
  const byModel = !example && Boolean(anthropicApiKey ?? openaiApiKey ?? openaiBaseUrl)
  const id = await (byModel ? written : fromExample)(context, local)

  // An earlier demo that differs from this one holds the webhook's path. It may have been edited, so it is kept.
  const namesakes = await n8n.list<StoredWorkflow>('/workflows', { name, active: true })
  for (const earlier of namesakes) if (earlier.name === name && earlier.id !== id) await unpublish(n8n, earlier.id)
  const state = stateOf(n8n, (await publish(n8n, id)).stored)
  return { ...state, byModel, request, response: await callWebhook(n8n, id, { body: request }) }
}
