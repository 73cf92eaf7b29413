import { z } from 'zod'
import { operation } from '../../../core/operation.ts'
import { localField, usesLocal } from '../settings.ts'
import { diagnosis, diagnosisLines, workflowId } from '../shapes.ts'
import { n8nFor } from './on-n8n.ts'

const load = () => import('../executions.ts')

const summary = z.object({
  id: z.string(),
  workflowId: z.string(),
  status: z.string(),
  mode: z.string(),
  startedAt: z.string().nullable(),
  stoppedAt: z.string().nullable(),
})

const detail = summary.extend({
  steps: z.array(
    z.object({
      node: z.string(),
      runs: z.number(),
      items: z.number(),
      ms: z.number(),
      data: z.array(z.unknown()).optional().describe('With `data`: its items, cut down and without secrets.'),
    }),
  ),
  diagnosis: diagnosis.optional(),
})

const line = ({ id, status, startedAt, stoppedAt, workflowId }: z.output<typeof summary>) => {
  const took = startedAt && stoppedAt && `${Date.parse(stoppedAt) - Date.parse(startedAt)} ms`
  return [id, status, startedAt?.replace(/\.\d+/, ''), took, `workflow ${workflowId}`].filter(Boolean).join('  ')
}

const shownSteps = 12

function detailText(execution: z.output<typeof detail>): string {
  const { steps, diagnosis } = execution
  const path = steps.slice(-shownSteps).map(({ node, items }) => `${node} (${items})`)
  const ran = `Ran, with items out: ${steps.length > shownSteps ? '…, ' : ''}${path.join(', ')}`
  const data = steps.length > 0 ? ran : 'n8n holds no data of it yet, or is set not to save it.'
  const outputs = steps.flatMap((step) => (step.data ? [`${step.node}: ${JSON.stringify(step.data)}`] : []))
  return [line(execution), data, ...outputs, ...(diagnosis ? diagnosisLines(diagnosis) : [])].join('\n')
}

const ofOne = {
  input: z.object({ id: z.string().min(1).describe('Execution id'), local: localField }),
  output: detail,
  local: usesLocal,
  text: detailText,
}

const list = operation({
  name: 'workflow_executions',
  description: 'List executions, and diagnose the latest failed one.',
  toolset: 'workflows',
  effect: 'read',
  commands: [{ usage: 'executions [id]', example: 'flowjig executions 4fKq8ZtY1cWm --status error' }],
  input: z.object({
    id: workflowId.optional(),
    status: z.enum(['error', 'success', 'running', 'waiting', 'canceled', 'crashed']).optional().describe('Only these'),
    limit: z.int().min(1).default(20).describe('How many'),
    local: localField,
  }),
  output: z.object({ executions: z.array(summary), latestFailure: detail.optional() }),
  local: usesLocal,
  async handler({ id, status, limit, local }, context) {
    const n8n = await n8nFor(context, { local })
    const { listExecutions, detailOf } = await load()
    const executions = await listExecutions(n8n, { workflowId: id, status }, limit)
    const failed = executions.find((each) => ['error', 'crashed'].includes(each.status))
    return { executions, latestFailure: failed && (await detailOf(n8n, failed.id)) }
  },
  text: ({ executions, latestFailure: failed }) =>
    [
      ...executions.map(line),
      ...(failed?.diagnosis ? [`\nExecution ${failed.id}`, ...diagnosisLines(failed.diagnosis)] : []),
    ].join('\n') || 'No executions.',
})

const get = operation({
  ...ofOne,
  name: 'execution_get',
  description: 'Show one execution. If it failed: the node, error, input and likely fix.',
  toolset: 'workflows',
  effect: 'read',
  commands: [
    { usage: 'execution <id>', example: 'flowjig execution 1042' },
    { usage: 'diagnose <id>', example: 'flowjig diagnose 1042' },
  ],
  input: ofOne.input.extend({ data: z.boolean().optional().describe("Show each node's items") }),
  handler: async (input, context) => (await load()).detailOf(await n8nFor(context, input), input.id, input),
})

const retry = operation({
  ...ofOne,
  name: 'execution_retry',
  description: 'Run a failed execution again, for real, from the node that failed.',
  toolset: 'admin',
  effect: 'write',
  role: 'runner',
  commands: [{ usage: 'retry <id>', example: 'flowjig retry 1042 --latest' }],
  input: ofOne.input.extend({ latest: z.boolean().optional().describe('Use the workflow as it is saved now') }),
  async approval(input, context) {
    const n8n = await n8nFor(context, input)
    const { workflowData, data } = await n8n.execution(input.id)
    const what = `execution ${input.id} of ${JSON.stringify(workflowData?.name)}${input.latest ? ', as it is saved now,' : ''}`
    const from = JSON.stringify(data?.resultData?.lastNodeExecuted)
    return { grant: 'real-nodes', question: `Run ${what} again for real on ${n8n.baseUrl}, from ${from} on?` }
  },
  async handler(input, context) {
    const n8n = await n8nFor(context, input)
    const { act, detailOf } = await load()
    const retried = await act(n8n, input.id, 'retry', { loadWorkflow: input.latest ?? false })
    return detailOf(n8n, String(retried.id))
  },
  failed: ({ diagnosis }) => diagnosis !== undefined,
})

const stop = operation({
  ...ofOne,
  name: 'execution_stop',
  description: 'Stop a running or waiting execution.',
  toolset: 'admin',
  effect: 'write',
  role: 'runner',
  commands: [{ usage: 'stop <id>', example: 'flowjig stop 1042' }],
  output: summary,
  async handler(input, context) {
    const n8n = await n8nFor(context, input)
    const { act, detailOf } = await load()
    await act(n8n, input.id, 'stop')
    return summary.parse(await detailOf(n8n, input.id))
  },
  text: line,
})

export const executionOperations = [list, get, retry, stop]
