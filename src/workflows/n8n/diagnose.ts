import { clip } from '../../core/values.ts'
import { redactText } from '../../platform/secrets.ts'
import type { WorkflowNode } from '../workflow.ts'
import { sampleOf } from './sample.ts'
import type { Execution, Item, NodeRun } from './stored.ts'

export interface Diagnosis {
  node?: string
  message: string
  /** The parameter or the line of code that failed. */
  at?: string
  /** The item that the node was working on. */
  input?: unknown
  fix?: string
}

/** The first pattern that the error's text and HTTP status meet gives the likely fix. */
const fixes: [RegExp, string][] = [
  [
    /credential.*(not (exist|found|set)|missing)|(no|any) credentials|does not have access to the credential/i,
    'Choose a credential that exists on this n8n for the node.',
  ],
  [
    /status 401|unauthorized|authorization failed|invalid_grant|invalid_auth/i,
    'The service refused the credential. Renew or reconnect it in n8n.',
  ],
  [/status 403/, 'The credential lacks a permission or scope for this request.'],
  [
    /status 404/,
    'Check the URL or id: the input may lack the field that it is built from. If this can be normal, set onError: continueErrorOutput and handle it.',
  ],
  [
    /status 429|too many requests|rate.?limit/i,
    'Send more slowly: set retryOnFail with waitBetweenTries, or batch the items.',
  ],
  [/status 4\d\d/, "The service refused the request's content. Compare the node's parameters with the input."],
  [
    /status 5\d\d|ECONNRESET|ETIMEDOUT|ECONNABORTED|timed out|closed unexpectedly/i,
    'The service failed or was slow. Retry, and set retryOnFail if it recurs.',
  ],
  [/ENOTFOUND|EAI_AGAIN|incorrect host/i, 'Check the host name in the URL.'],
  [
    /ECONNREFUSED|refused the connection|EHOSTUNREACH/i,
    "Nothing listens there, as n8n sees it (localhost is n8n's own machine). Check the host and port, then retry.",
  ],
  [
    /invalid url|URL parameter/i,
    'The URL came out empty or without http(s)://. Check the field that it is built from.',
  ],
  [
    /invalid JSON|valid JSON/i,
    'Text put into JSON broke it. Build the value as one expression: {{ { key: $json.field } }}.',
  ],
  [
    /wrong type|conversion error|expects an? \w+ but/i,
    'The value has another type than the node expects. Convert it, as with Number(…), or loosen type validation.',
  ],
  [
    /paired item|multiple matching|can.t determine which item/i,
    "An earlier node lost track of which item came from which. Use $('Node').first(), or return pairedItem from Code.",
  ],
  [
    /hasn.t been executed|unexecuted|referenced node/i,
    "It reads a node that is missing or did not run on this path. Correct the name, or guard with $('Node').isExecuted.",
  ],
  [
    /cannot read propert|is not iterable|is not a function/i,
    'The input lacks a field that is read, or has it with another type. Correct the path, or guard it with ?. and a default.',
  ],
  [/is not defined/, 'Declare or correct that name.'],
  [/syntax|unexpected (token|identifier|end)/i, 'Correct the syntax; validating the workflow shows where.'],
  [
    /doesn.t return|isn.t an object|unknown top-level item key/i,
    'Return [{ json: {…} }] when Code runs once for all items, and one object when it runs for each.',
  ],
  [
    /binary (file|data|field)/i,
    'The input has no file in that field. Check its name, and that no node between dropped it.',
  ],
  [
    /respond to webhook/i,
    "Set the Webhook's responseMode to responseNode exactly when a Respond to Webhook node follows.",
  ],
  [/sub-node/i, 'Attach the sub-node that it names, or mend the one attached.'],
  [/out of memory|out-of-memory/i, 'Work on fewer items at once, with Loop Over Items or a sub-workflow.'],
]

export type RunData = Map<string, NodeRun[]>

export const runDataOf = ({ data }: Execution): RunData => new Map(Object.entries(data?.resultData?.runData ?? {}))

/** The name and the run of the trigger: the one node that no other fed. */
export const startOf = (execution: Execution): [string, NodeRun[]] | undefined =>
  [...runDataOf(execution)].find(([, [run]]) => !run?.source?.some(Boolean))

/** The items that a run was given on its first input. */
function inputOf(runData: RunData, { source: [from] = [] }: NodeRun): Item[] {
  const run = from && runData.get(from.previousNode)?.[from.previousNodeRun ?? 0]
  return run?.data?.main?.[from?.previousNodeOutput ?? 0] ?? []
}

function placeOf(node: WorkflowNode | undefined, message: string, parameter?: string): string | undefined {
  const line = message.match(/\[line (\d+)/)?.[1]
  const code = node?.parameters.jsCode ?? node?.parameters.functionCode
  if (line && typeof code === 'string') return `line ${line}: ${code.split('\n')[Number(line) - 1]?.trim() ?? ''}`
  const value = parameter && node?.parameters[parameter]
  return typeof value === 'string' ? `${parameter}: ${value}` : parameter
}

/** An item with what matters first, as a sample keeps only its start: an error, and a webhook's body. */
export function gistOf(json: Item['json']): Item['json'] {
  const { headers, webhookUrl, executionMode, ...rest } = json
  if (!headers || !webhookUrl || !executionMode) return 'error' in json ? { error: json.error, ...json } : json
  // A real request has so many headers that they would crowd out the body.
  const few = Object.keys(headers).length <= 3 && { headers }
  const blank = ([key, value]: [string, unknown]) =>
    /^(params|query|headers)$/.test(key) && JSON.stringify(value) === '{}'
  return Object.fromEntries(
    Object.entries({ error: json.error, ...rest, ...few }).filter((entry) => entry[1] !== undefined && !blank(entry)),
  )
}

/** Why an execution failed, or undefined if it did not. `nodes` are those that it ran with. */
export function diagnose(execution: Execution, nodes = execution.workflowData?.nodes): Diagnosis | undefined {
  const { error, lastNodeExecuted } = execution.data?.resultData ?? {}
  if (!error) return undefined
  const runData = runDataOf(execution)
  const name = error.node?.name ?? lastNodeExecuted
  const node = nodes?.find((each) => each.name === name)
  const run = runData.get(name ?? '')?.at(-1)
  const item = run && inputOf(runData, run)[error.context?.itemIndex ?? error.itemIndex ?? 0]
  const status = /^\d+$/.test(error.httpCode ?? '') ? `(status ${error.httpCode})` : error.httpCode
  const detail = error.description?.replace(/<[^>]+>/g, '')
  const message = [error.message, status, detail && !error.message?.includes(detail) && `- ${detail}`]
    .filter(Boolean)
    .join(' ')
  const at = placeOf(node, message, error.context?.parameter)
  return {
    node: name,
    message: clip(redactText(message), 400),
    at: at && clip(redactText(at), 200),
    input: item && sampleOf(gistOf(item.json), 500),
    fix: node?.type.endsWith('.stopAndError')
      ? 'The workflow stops here on purpose. See why the input took this path.'
      : fixes.find(([pattern]) => pattern.test(message))?.[1],
  }
}
