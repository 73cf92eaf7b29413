import { FlowjigError } from '../../core/errors.ts'
import { redactEchoes } from '../../platform/secrets.ts'
import { linksOf } from '../workflow.ts'
import { executionPath, type N8n } from './client.ts'
import { diagnose, runDataOf } from './diagnose.ts'
import { hasStatus } from './errors.ts'
import { sampleOf } from './sample.ts'
import type { Execution } from './stored.ts'

export const statusOf = ({ status, finished, stoppedAt }: Execution): string =>
  status ?? (finished ? 'success' : stoppedAt ? 'error' : 'running')

const summaryOf = (execution: Execution) => ({
  id: String(execution.id),
  workflowId: execution.workflowId,
  status: statusOf(execution),
  mode: execution.mode,
  startedAt: execution.startedAt,
  stoppedAt: execution.stoppedAt,
})

export async function detailOf(n8n: N8n, id: string, { data = false } = {}) {
  const execution = redactEchoes(await n8n.execution(id))
  // n8n also keeps what a Filter drops, on an output that leads nowhere.
  const linked = new Set(
    linksOf(execution.workflowData?.connections ?? {}).map(({ from, output }) => `${output} ${from}`),
  )
  const steps = [...runDataOf(execution)].map(([node, runs]) => {
    const items = runs
      .flatMap((run) => run.data?.main?.filter((_, at) => at === 0 || linked.has(`${at} ${node}`)) ?? [])
      .flatMap((output) => output?.map(({ json }) => json) ?? [])
    const ms = runs.reduce((sum, run) => sum + run.executionTime, 0)
    return { node, runs: runs.length, items: items.length, ms, data: data ? sampleOf(items, 20_000) : undefined }
  })
  return { ...summaryOf(execution), steps, diagnosis: diagnose(execution) }
}

/** Newest first. n8n leaves running ones out of its plain list, and early releases cannot list them at all. */
export async function listExecutions(n8n: N8n, query: { workflowId?: string; status?: string }, limit: number) {
  const list = (status?: string) => n8n.list<Execution>('/executions', { ...query, status }, limit)
  const running = () => list('running').catch((error) => (hasStatus(error, 400) ? [] : Promise.reject(error)))
  const found = (await Promise.all([query.status ? [] : running(), list(query.status)])).flat()
  // n8n answers for an unknown workflow with an empty list.
  if (found.length === 0 && query.workflowId) await n8n.workflow(query.workflowId)
  const distinct = new Map(found.map((each) => [String(each.id), summaryOf(each)]))
  return [...distinct.values()].sort((a, b) => Number(b.id) - Number(a.id)).slice(0, limit)
}

export async function act(n8n: N8n, id: string, action: 'retry' | 'stop', body?: object): Promise<Partial<Execution>> {
  await n8n.request('GET', executionPath(id))
  return n8n.request<Execution>('POST', `${executionPath(id)}/${action}`, { body }).catch((error) => {
    if (!hasStatus(error, 404, 405)) throw error
    throw new FlowjigError('unavailable', `This n8n's API cannot ${action} that execution. Do it in n8n's editor.`)
  })
}
