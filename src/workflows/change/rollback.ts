import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { type N8n, workflowPath } from '../n8n/client.ts'
import { connect } from '../n8n/connect.ts'
import { goLiveQuestion } from '../n8n/describe.ts'
import { hasStatus } from '../n8n/errors.ts'
import { createWorkflow } from '../n8n/save.ts'
import type { StoredWorkflow, Tag } from '../n8n/stored.ts'
import { sync } from '../n8n/sync.ts'
import { readVersion } from './history.ts'
import type { Plan } from './plan.ts'
import { liveQuestion, saveChange } from './save.ts'
import type { Changed } from './shapes.ts'

interface Request {
  id: string
  version?: number
  activate?: boolean
  dryRun?: boolean
  local?: boolean
}

async function find(context: Context, request: Request) {
  const { id, version } = request
  const n8n = await connect(context, request)
  const old = readVersion(context, n8n, id, version)
  if (!old) {
    const what = version ? `version ${version}` : 'version'
    throw new FlowjigError('not-found', `No ${what} of ${id} is saved here. \`flowjig history\` lists those that are.`)
  }
  const synced = await sync(context, n8n)
  const current = await n8n.workflow(id).catch((error) => (hasStatus(error, 404) ? undefined : Promise.reject(error)))
  const planOver = (stored: StoredWorkflow): Plan => {
    const next = {
      ...old,
      id: stored.id,
      description: old.description ?? (stored.description ? '' : undefined),
      pinData: old.pinData ?? {},
    }
    return { n8n, synced, stored, next, reason: 'rollback', issues: [], credentialsNeeded: [] }
  }
  return { n8n, old, current, planOver }
}

export async function rollbackQuestion(context: Context, request: Request): Promise<string> {
  const { n8n, old, current, planOver } = await find(context, request)
  return current ? liveQuestion(context, planOver(current)) : goLiveQuestion(n8n, old)
}

async function retag(n8n: N8n, id: string, wanted: Tag[]): Promise<void> {
  const tags = (await n8n.list<Tag>('/tags')).filter((tag) => wanted.some((each) => each.id === tag.id))
  await n8n.request('PUT', `${workflowPath(id)}/tags`, { body: tags.map((tag) => ({ id: tag.id })) })
}

/** Restores a saved version as it was, errors and all. A deleted workflow comes back under a new id. */
export async function rollback(context: Context, request: Request): Promise<Changed> {
  const { n8n, old, current, planOver } = await find(context, request)
  if (current) return saveChange(context, planOver(current), request)
  if (request.dryRun)
    return saveChange(context, planOver({ ...old, active: false, nodes: [], connections: {} }), request)
  const { stored } = await createWorkflow(context, n8n, { ...old, settings: { executionOrder: 'v0', ...old.settings } })
  if (old.tags?.length) await retag(n8n, stored.id, old.tags)
  // A second save, for what n8n does not take on creation.
  const changed = await saveChange(context, planOver(await n8n.workflow(stored.id)), request)
  return { ...changed, saved: true, notes: [`${old.id} was deleted, so it is back as ${stored.id}.`, ...changed.notes] }
}
