import { setTimeout as sleep } from 'node:timers/promises'
import { FlowjigError } from '../../core/errors.ts'
import { type N8n, workflowPath } from './client.ts'
import { ApiError, hasStatus } from './errors.ts'
import type { StoredWorkflow } from './stored.ts'
import { until } from './wait.ts'
import { type Endpoint, endpointsOf, isRegistered, liveNodes } from './webhooks.ts'

const patienceSeconds = 45

/** n8n applies a publication in the background within about this time, and does not always show that it has. */
const settleMs = 1500

/** Triggers that only another workflow or a person starts, which n8n leaves out of its `triggerCount`. */
const uncounted = /\.(manualTrigger|manualChatTrigger|executeWorkflowTrigger|errorTrigger|evaluationTrigger)$/
const listens = /(Trigger|\.webhook|\.cron|\.interval|\.emailReadImap)$/

/** The webhooks whose state can be asked for: one with an expression in its path has no known address. */
const probed = (endpoints: Endpoint[]) =>
  endpoints.filter(({ kind, url }) => kind === 'webhook' && !/\/=|\/:/.test(url))

async function refuseTakenPath(n8n: N8n, wanted: StoredWorkflow): Promise<void> {
  const mine = endpointsOf(n8n, wanted.nodes)
  const others =
    mine.length > 0 ? await n8n.list<StoredWorkflow>('/workflows', { active: true, excludePinnedData: true }) : []
  for (const other of others.filter(({ id }) => id !== wanted.id)) {
    const taken = endpointsOf(n8n, liveNodes(other)).find((theirs) =>
      mine.some(({ url, method }) => url === theirs.url && method === theirs.method),
    )
    if (!taken) continue
    const advice = `Give this one another path, run \`flowjig deactivate ${other.id}\`, or replace that one with \`flowjig deploy --id ${other.id}\`.`
    throw new ApiError(409, `${taken.method} ${taken.url} is taken by "${other.name}". ${advice}`)
  }
}

export async function whenRegistered(n8n: N8n, webhook: Pick<Endpoint, 'url' | 'method'>): Promise<void> {
  if (await until(patienceSeconds, n8n.signal, () => isRegistered(n8n, webhook))) return
  throw new FlowjigError(
    'failed',
    `n8n published the workflow, but nothing listens at ${webhook.url}. See n8n for the reason. If it serves webhooks elsewhere, set FLOWJIG_N8N_WEBHOOK_URL.`,
  )
}

/** Makes a workflow's saved version the live one, and returns once its triggers listen. */
export async function publish(n8n: N8n, id: string): Promise<{ stored: StoredWorkflow; endpoints: Endpoint[] }> {
  const before = await n8n.workflow(id)
  // n8n 1 lets a workflow take another's path without a word. n8n 2 refuses, and says only that there is a conflict.
  if (before.activeVersionId === undefined) await refuseTakenPath(n8n, before)
  // Every release has /activate and /deactivate; only later ones also call them /publish and /unpublish.
  const stored = await n8n.request<StoredWorkflow>('POST', `${workflowPath(id)}/activate`).catch(async (error) => {
    if (hasStatus(error, 409)) await refuseTakenPath(n8n, before)
    throw error
  })
  const endpoints = endpointsOf(n8n, liveNodes(stored))
  const webhooks = probed(endpoints)
  const triggers = liveNodes(stored).filter(
    ({ type, disabled }) => !disabled && listens.test(type) && !uncounted.test(type),
  )
  const others = triggers.filter(({ name }) => !webhooks.some(({ node }) => node === name))

  for (const webhook of webhooks) await whenRegistered(n8n, webhook)
  const counted = async () => (await n8n.workflow(id)).triggerCount !== 0
  if (others.length > 0 && !(await until(patienceSeconds, n8n.signal, counted))) {
    const names = others.map(({ name }) => `"${name}"`).join(', ')
    throw new FlowjigError(
      'failed',
      `n8n published ${id}, but ${names} did not start. See the workflow in n8n for the reason.`,
    )
  }
  // An earlier publication has left the same signs.
  const replaced = before.active && before.activeVersionId !== stored.activeVersionId
  if (replaced || (!before.active && before.triggerCount && others.length > 0)) {
    await sleep(settleMs, undefined, { signal: n8n.signal })
  }
  return { stored, endpoints }
}

const deactivate = (n8n: N8n, id: string) => n8n.request<StoredWorkflow>('POST', `${workflowPath(id)}/deactivate`)

/** Returns once the workflow's webhooks no longer answer. */
export async function unpublish(n8n: N8n, id: string): Promise<StoredWorkflow> {
  const before = await n8n.workflow(id)
  if (!before.active) return before
  const stored = await deactivate(n8n, id)
  for (const webhook of probed(endpointsOf(n8n, liveNodes(before)))) {
    await until(10, n8n.signal, async () => !(await isRegistered(n8n, webhook)))
  }
  return stored
}

/** n8n refuses to delete a workflow while it is published and for a moment after, and fails while it is publishing. */
export async function removeWorkflow(n8n: N8n, id: string): Promise<void> {
  const remove = () => n8n.request('DELETE', workflowPath(id))
  const removed = () =>
    remove().then(
      () => true,
      (error) => (hasStatus(error, 404, 409, 500) ? error.statusCode === 404 : Promise.reject(error)),
    )
  if (await removed()) return
  await deactivate(n8n, id)
  if (!(await until(patienceSeconds, n8n.signal, removed))) await remove()
}
