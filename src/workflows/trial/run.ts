import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { executionPath, type N8n, workflowPath } from '../n8n/client.ts'
import { startOf } from '../n8n/diagnose.ts'
import { hasStatus } from '../n8n/errors.ts'
import { statusOf } from '../n8n/executions.ts'
import { instanceOf } from '../n8n/instance.ts'
import { removeWorkflow, whenRegistered } from '../n8n/publish.ts'
import { creationBody } from '../n8n/save.ts'
import type { Execution, StoredWorkflow } from '../n8n/stored.ts'
import { until } from '../n8n/wait.ts'
import { type Answer, answerOf } from '../n8n/webhooks.ts'
import type { Copy } from './copy.ts'
import { copyName, isExpiredCopy, secretHeader } from './entry.ts'

export interface Outcome {
  answer?: Answer
  execution?: Execution
  /** Why n8n ran nothing. */
  refusal?: string
  timedOut?: boolean
}

const copies = (n8n: N8n) => n8n.list<StoredWorkflow>('/workflows', { name: copyName, excludePinnedData: true })

/** Removes copies that killed processes left. Another trial may be at the same work, so a failure here is none. */
async function sweep(n8n: N8n): Promise<void> {
  const expired = (await copies(n8n).catch(() => [])).filter((each) => isExpiredCopy(each, Date.now()))
  await Promise.allSettled(expired.map(({ id }) => removeWorkflow(n8n, id)))
}

async function stopAll(n8n: N8n, workflowId: string): Promise<void> {
  const running = await n8n.list<Execution>('/executions', { workflowId, status: 'running' })
  await Promise.all(running.map(({ id }) => n8n.request('POST', `${executionPath(String(id))}/stop`)))
}

/** Whether it came of a call without the secret, by someone who read the copy's path in n8n. */
function isStrangers(execution: Execution, { secret }: Copy): boolean {
  const headers = startOf(execution)?.[1][0]?.data?.main?.[0]?.[0]?.json.headers
  return headers !== undefined && Object(headers)[secretHeader] !== secret
}

async function call(n8n: N8n, copy: Copy, id: string, body: unknown, seconds: number): Promise<Outcome> {
  const url = `${n8n.webhookUrl}/${copy.path}`
  try {
    await n8n.request('POST', `${workflowPath(id)}/activate`)
  } catch (error) {
    if (hasStatus(error, 400)) return { refusal: error.message.replace(/^.*? 400: /, 'n8n will not publish it: ') }
    throw error
  }
  await whenRegistered(n8n, { url, method: 'POST' })

  const deadline = Date.now() + seconds * 1000
  const headers = { [secretHeader]: copy.secret, 'content-type': 'application/json' }
  const answer = await n8n
    .send(url, { method: 'POST', headers, body: JSON.stringify(body) }, seconds)
    .then(answerOf)
    .catch((error) => (Date.now() >= deadline && !n8n.signal?.aborted ? undefined : Promise.reject(error)))

  const ended = async () => {
    const all = await n8n.list<Execution>('/executions', { workflowId: id, includeData: true })
    return all.find((each) => !['new', 'running'].includes(statusOf(each)) && !isStrangers(each, copy))
  }
  // A webhook that is set up wrongly is refused with n8n's own error, and may leave no execution.
  const refused = answer?.status === 500 && Object(answer.body).code === 0
  const execution = await until(refused ? 2 : (deadline - Date.now()) / 1000, n8n.signal, ended)
  if (execution) return { answer, execution, timedOut: statusOf(execution) !== 'success' && Date.now() >= deadline }
  if (refused) return { answer, refusal: String(Object(answer.body).message) }
  await stopAll(n8n, id).catch(() => {})
  return { answer, execution: await until(3, n8n.signal, ended), timedOut: true }
}

/** Publishes the copy, calls it once, reads what it did and removes it, also after a failure or a cancellation. */
export async function runCopy(scope: Scope, n8n: N8n, copy: Copy, body: unknown, seconds: number): Promise<Outcome> {
  const content = {
    ...creationBody(await instanceOf(scope, n8n), copy.workflow),
    staticData: copy.workflow.staticData ?? undefined,
  }
  const steady = n8n.uninterrupted
  const mine = async () =>
    (await copies(steady)).find(({ nodes }) => nodes.some(({ webhookId }) => webhookId === copy.path))
  const { id } = await steady
    .request<StoredWorkflow>('POST', '/workflows', { body: content })
    .catch(async (error) => (await mine().catch(() => undefined)) ?? Promise.reject(error))
  const [outcome] = await Promise.allSettled([call(n8n, copy, id, body, seconds), sweep(n8n)])
  if (outcome.status === 'rejected') await stopAll(steady, id).catch(() => {})
  await removeWorkflow(steady, id).catch((cause) => {
    const message = `The trial's copy ${id} could not be removed, and a later trial will try again: ${cause.message}`
    throw new FlowjigError('failed', message, { cause })
  })
  if (outcome.status === 'rejected') throw outcome.reason
  return outcome.value
}
