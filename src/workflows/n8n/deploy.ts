import { randomUUID } from 'node:crypto'
import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { refuseMarkers } from '../change/secrets.ts'
import { requireWorkflow } from '../draft/read.ts'
import { ValidationError } from '../generate/errors.ts'
import { loadChecker } from '../rules/checker.ts'
import { formatIssue, isValid } from '../rules/issue.ts'
import { connect } from './connect.ts'
import { bindCredentials } from './credentials.ts'
import { goLiveQuestion, stateOf } from './describe.ts'
import { publish } from './publish.ts'
import { createWorkflow, leftOut, updateWorkflow } from './save.ts'
import { sync } from './sync.ts'

interface Request {
  workflow: string | Record<string, unknown>
  name?: string
  activate?: boolean
  local?: boolean
}

/** The workflow as it would be sent: compiled for this n8n, checked, and with its credentials bound. */
async function prepare(context: Context, request: Request) {
  const n8n = await connect(context, request)
  const synced = await sync(context, n8n)
  const read = await requireWorkflow(context, request.workflow)
  refuseMarkers(read)
  const named = { ...read, name: request.name ?? read.name }
  const issues = (await loadChecker(context)).check(named)
  if (!isValid(issues)) {
    const errors = issues.filter(({ severity }) => severity === 'error').map(formatIssue)
    throw new ValidationError(`Not deployed:\n${errors.join('\n')}`, issues)
  }
  // Before n8n 2, a webhook with no id of its own is served under the workflow's id and the node's name.
  const nodes = named.nodes.map((node) =>
    synced.catalog.node(node.type, node.typeVersion)?.description.webhooks
      ? { webhookId: randomUUID(), ...node }
      : node,
  )
  return { n8n, synced, issues, ...(await bindCredentials(n8n, synced.catalog, { ...named, nodes })) }
}

export async function deployQuestion(context: Context, request: Request): Promise<string> {
  const { n8n, workflow } = await prepare(context, request)
  return goLiveQuestion(n8n, workflow)
}

export async function deploy(context: Context, request: Request) {
  const { n8n, synced, issues, workflow, unlisted, credentialsNeeded: needs } = await prepare(context, request)
  const { stored, created, namesake } = await createWorkflow(context, n8n, workflow)
  // An n8n that lists no credentials still finds one by its name when it saves.
  const credentialsNeeded = unlisted ? (await bindCredentials(n8n, synced.catalog, stored)).credentialsNeeded : needs
  // n8n takes a description only when it updates a workflow.
  if (created && workflow.description && synced.instance.update.description) {
    await updateWorkflow(context, n8n, stored.id, { ...stored, description: workflow.description }, { live: false })
  }
  const activate = () =>
    publish(n8n, stored.id).catch((error) => {
      if (!(error instanceof FlowjigError)) throw error
      const lines = credentialsNeeded.map(({ service, description }) => `\nNeeds ${service}. ${description}`)
      error.message = `Deployed as ${stored.id}, but not live: ${error.message}${lines.join('')}`
      throw Object.assign(error, { workflowId: stored.id })
    })
  const state = stateOf(n8n, request.activate ? (await activate()).stored : stored)
  const omitted = leftOut(synced.instance, workflow).join(', ')
  const twin =
    namesake &&
    `${namesake.id} has the same name, and is left as it was. To change a workflow, deploy with its id (--id).`
  const notes = [synced.doubt, twin, omitted && `Left out, as this n8n does not take them: ${omitted}.`]
  return { ...state, created, credentialsNeeded, issues, notes: notes.filter((note): note is string => !!note) }
}
