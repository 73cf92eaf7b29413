import { isRecord } from '../../core/values.ts'
import { webhookType } from '../n8n/webhooks.ts'
import type { Workflow, WorkflowNode } from '../workflow.ts'
import { webhookItem } from './samples.ts'
import { type Piece, piece, setPiece } from './stand-in.ts'

export const copyName = 'Flowjig trial (temporary)'
export const secretHeader = 'x-flowjig-trial'

const mark = /^Flowjig removes this trial copy, at the latest after (\S+)$/

/** Whether this is a trial copy whose time is up. A workflow that merely has the name is not. */
export function isExpiredCopy({ name, nodes }: Workflow, now: number): boolean {
  const expiry = nodes.find(({ notes }) => mark.test(notes ?? ''))?.notes?.replace(mark, '$1')
  return name === copyName && Date.parse(expiry ?? '') < now
}

const answering = [
  'responseCode',
  'responseData',
  'responseHeaders',
  'noResponseBody',
  'responseContentType',
  'responsePropertyName',
]

/** How the copy's webhook answers: as the trigger does if that is a webhook, and else when the run ends. */
function answerLike({ type, typeVersion, parameters }: WorkflowNode) {
  const options = isRecord(parameters.options) ? parameters.options : {}
  if (type === webhookType) {
    const { responseMode, responseCode, responseData, responseBinaryPropertyName } = parameters
    const kept = Object.fromEntries(Object.entries(options).filter(([name]) => answering.includes(name)))
    return {
      typeVersion,
      answers: true,
      responseMode,
      responseCode,
      responseData,
      responseBinaryPropertyName,
      options: kept,
    }
  }
  const byNode = (parameters.responseMode ?? options.responseMode) === 'responseNode'
  const calledByWorkflow = type.endsWith('.executeWorkflowTrigger')
  return {
    // The first version does not insist that a Respond node belongs to it.
    typeVersion: 1,
    answers: byNode || calledByWorkflow || /[cC]hatTrigger$/.test(type),
    responseMode: byNode ? 'responseNode' : 'lastNode',
    responseData: calledByWorkflow ? 'allEntries' : undefined,
  }
}

/** The webhook that starts the copy, and a node that digests the call's secret, which the copy itself does not hold. */
export function entryFor(trigger: WorkflowNode, names: [string, string], path: string, expires: Date) {
  const { typeVersion, answers, ...response } = answerLike(trigger)
  const notes = `Flowjig removes this trial copy, at the latest after ${expires.toISOString()}`
  const pieces: Piece[] = [
    { ...piece(names[0], 'webhook', typeVersion, { httpMethod: 'POST', path, ...response }), webhookId: path, notes },
    setPiece(names[1], { digest: `={{ String($json.headers['${secretHeader}']).hash('sha256') }}` }),
  ]
  return { pieces, answers }
}

/** A webhook's item always has the same parts, so an input with none of them can only be its body. */
export function triggerInput(trigger: WorkflowNode, input: unknown): unknown {
  if (trigger.type !== webhookType) return input
  const parts = isRecord(input) ? Object.keys(input) : []
  const whole = parts.some((key) => Object.hasOwn(webhookItem, key) || key.startsWith('$'))
  const item = { ...webhookItem, ...(whole ? (input as object) : { body: input }) }
  // A real request's header names arrive in lower case.
  const headers = Object.entries(item.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])
  return { ...item, headers: Object.fromEntries(headers) }
}
