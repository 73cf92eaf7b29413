import { GuardError } from '../../core/errors.ts'
import { runDataOf } from '../n8n/diagnose.ts'
import type { Execution, NodeRun } from '../n8n/stored.ts'
import { didYouMean } from '../rules/suggest.ts'
import type { Workflow } from '../workflow.ts'
import { failure, type Given, patternOf, type Reply, turnsOf } from './replies.ts'

/** All that is known of what nodes give, before any guess. */
export interface Outputs {
  byNode: Map<string, Given[]>
  /** The most exact pattern comes first. */
  byRequest: { pattern: string; turns: Given[] }[]
  /** From a past execution or the workflow's pinned data. */
  recorded: Map<string, Reply[]>
}

/** One reply for each item that a run was given. Files are left behind: n8n keeps them apart from the execution. */
function repliesIn({ data, error }: NodeRun): Reply[] {
  if (error && !data) return [failure(error.message ?? 'It failed')]
  const replies: Reply[] = []
  for (const [output, items] of (data?.main ?? []).entries()) {
    for (const { json, pairedItem } of items ?? []) {
      const [from] = [pairedItem].flat()
      const at = typeof from === 'number' ? from : (from?.item ?? 0)
      replies[at] ??= { items: [], output }
      replies[at].items.push({ json })
    }
  }
  return replies.length > 0 ? Array.from(replies, (reply) => reply ?? { items: [] }) : [{ items: [] }]
}

export function outputsOf(workflow: Workflow, given: Record<string, unknown> = {}, past?: Execution): Outputs {
  const names = workflow.nodes.map(({ name }) => name)
  const outputs: Outputs = { byNode: new Map(), byRequest: [], recorded: new Map() }
  const exactness = (key: string) => key.replaceAll('*', '').length
  for (const [key, value] of Object.entries(given).sort(([a], [b]) => exactness(b) - exactness(a))) {
    const pattern = patternOf(key)
    if (names.includes(key)) outputs.byNode.set(key, turnsOf(key, value))
    else if (pattern) outputs.byRequest.push({ pattern, turns: turnsOf(key, value) })
    else
      throw new GuardError(
        `"${key}" in outputs is neither a node nor a request like "GET /users/1".${didYouMean(key, names)}`,
      )
  }
  for (const [name, pinned] of Object.entries(workflow.pinData ?? {})) {
    const items = [pinned].flat().map((item) => ({ json: Object(item).json ?? item }))
    outputs.recorded.set(name, [{ items }])
  }
  for (const [name, runs] of past ? runDataOf(past) : []) outputs.recorded.set(name, runs.flatMap(repliesIn))
  return outputs
}
