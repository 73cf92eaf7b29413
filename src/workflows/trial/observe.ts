import { redactEchoes } from '../../platform/secrets.ts'
import { type Diagnosis, diagnose, type RunData, runDataOf } from '../n8n/diagnose.ts'
import { statusOf } from '../n8n/executions.ts'
import type { Execution, Item } from '../n8n/stored.ts'
import type { Answer } from '../n8n/webhooks.ts'
import type { Parameters } from '../workflow.ts'
import type { Copy } from './copy.ts'
import { isHttpRequest, sentRequest } from './http.ts'
import { colon, notePrefix } from './in-n8n.ts'
import type { Outputs } from './outputs.ts'
import type { Role } from './role.ts'
import type { Outcome } from './run.ts'

export interface Step {
  node: string
  how: Role['how']
  runs: number
  items: Item[]
  /** How many items left by each output, where there are several. */
  branches?: Record<string, number>
  sent: Parameters[]
  /** Whether some of its output is a guess. */
  guessed: boolean
}

/** All that a trial showed, in full and with nothing hidden. */
export interface Observed {
  error?: Diagnosis
  steps: Step[]
  response?: Answer
  empty: { node: string; parameter: string; expression: string; items: number }[]
  notReached: string[]
}

const itemsAt = (runData: RunData, name = '') => (runData.get(name) ?? []).flatMap((run) => run.data?.main?.[0] ?? [])

function sentBy({ id, node, probe }: Role, execution: Execution, runData: RunData): Parameters[] {
  const notes = Object.entries(execution.data?.resultData?.metadata ?? {}).filter(([key]) =>
    key.startsWith(notePrefix(id)),
  )
  const noted = notes.map(([, text]) => {
    const [method, url, ...body] = text.split(' ')
    return sentRequest({ method, url, json: body.join(' ') || undefined })
  })
  const read = itemsAt(runData, probe?.name).flatMap(({ json }) => (json.sent ? [json.sent as Parameters] : []))
  if (!isHttpRequest(node)) return [...read, ...noted]
  const requests = read.map(sentRequest)
  // With pagination, each page is a request.
  return noted.length > 0 ? noted.map(({ url }) => ({ ...requests[0], url })) : requests
}

function stepOf(role: Role, execution: Execution, runData: RunData, outputs: Outputs): Step {
  const { node, how } = role
  const runs = runData.get(node.name) ?? []
  const labels = node.onError === 'continueErrorOutput' ? [...role.branches, 'error'] : role.branches
  const counts = labels.map((label, at) => {
    const count = runs.reduce((sum, run) => sum + (run.data?.main?.[at]?.length ?? 0), 0)
    return [label ?? (role.branches.length > 1 ? String(at) : 'success'), count] as const
  })
  const sent = sentBy(role, execution, runData)
  const routed = ({ method, url }: Parameters) =>
    outputs.byRequest.some(({ pattern }) => new RegExp(pattern).test(`${method} ${url}`))
  const told = outputs.byNode.has(node.name) || outputs.recorded.has(node.name)
  const byRequest = how === 'ran' || isHttpRequest(node)
  return {
    node: node.name,
    how,
    runs: Math.max(1, runs.length),
    // n8n keeps what a Filter drops on an output that does not exist.
    items: runs.flatMap((run) => (run.data?.main ?? []).slice(0, labels.length).flatMap((items) => items ?? [])),
    branches: labels.length > 1 ? Object.fromEntries(counts.filter(([, count]) => count > 0)) : undefined,
    sent,
    guessed: !told && how !== 'real' && how !== 'skipped' && (!byRequest || !sent.every(routed)),
  }
}

function emptyIn({ node, probe, parts }: Role, runData: RunData): Observed['empty'] {
  const values = itemsAt(runData, probe?.name).flatMap(({ json }) => (Array.isArray(json.parts) ? [json.parts] : []))
  return parts.flatMap((part, at) => {
    // An expression that spells out '' means to give it.
    const blank = (value: unknown) => value == null || (value === '' && !/''|""/.test(part.expression))
    const items = values.filter((each) => blank(each[at])).length
    return items > 0 ? [{ node: node.name, ...part, items }] : []
  })
}

/** The failure as the workflow itself would have had it, also where a node that the trial added threw. */
function failureOf({ roles }: Copy, execution: Execution): Diagnosis | undefined {
  const { resultData } = execution.data ?? {}
  const status = statusOf(execution)
  if (!resultData?.error) return status === 'success' ? undefined : { message: `n8n left the run ${status}.` }
  const failed = resultData.error.node?.name ?? resultData.lastNodeExecuted
  const role =
    roles.find(({ pieces }) => pieces.some(({ name }) => name === failed)) ?? roles.find(({ how }) => how === 'trigger')
  const { message = '' } = resultData.error
  const [, said = message.replace(/ \[line \d+\]$/, ''), item = 0] = message.match(/^(.*) \[item (\d+)\]/s) ?? []
  const error =
    role?.how === 'stand-in' || role?.how === 'skipped'
      ? { message: said.replaceAll(colon, ':'), itemIndex: Number(item) }
      : resultData.error
  const nodes = roles.map(({ node }) => node)
  const diagnosis = diagnose(
    ...redactEchoes([{ ...execution, data: { resultData: { ...resultData, error } } }, nodes] as const),
  )
  const isSubNode = role?.how === 'trigger' && !failed?.startsWith('Flowjig ')
  return diagnosis && { ...diagnosis, node: isSubNode ? failed : role?.node.name }
}

export function observe(
  copy: Copy,
  outputs: Outputs,
  { answer, execution, refusal, timedOut }: Outcome,
  seconds: number,
): Observed {
  const runData: RunData = execution ? runDataOf(execution) : new Map()
  const firstRun = ({ pieces }: Role) => runData.get(pieces[0]?.name ?? '')?.[0]
  const when = (role: Role) => firstRun(role)?.executionIndex ?? firstRun(role)?.startTime ?? 0
  const reached = copy.roles.filter(firstRun).sort((a, b) => when(a) - when(b))
  const failure = () => {
    if (timedOut)
      return { message: `The run did not end in ${seconds} s. Look for a loop that never ends, or raise the timeout.` }
    return execution ? failureOf(copy, execution) : { message: String(refusal) }
  }
  return {
    error: failure(),
    steps: execution ? reached.map((role) => stepOf(role, execution, runData, outputs)) : [],
    response: copy.answers ? answer : undefined,
    empty: reached.flatMap((role) => emptyIn(role, runData)),
    notReached: [
      ...copy.roles.filter((role) => !firstRun(role) && role.how !== 'skipped').map(({ node }) => node.name),
      ...copy.detached,
    ],
  }
}
