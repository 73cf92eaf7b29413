import { codeParameters } from '../script/parse.ts'
import type { Parameters, WorkflowNode } from '../workflow.ts'
import { isHttpRequest, requestOf } from './http.ts'
import { guarded } from './in-n8n.ts'
import type { Outputs } from './outputs.ts'
import { evaluable, type Part, partsOf } from './parameters.ts'
import { isPure, isScript, isTimedWait, isTrigger } from './pure.ts'
import type { treatments } from './result.ts'
import { usualReply } from './samples.ts'
import { branchesOf, type Original, type Piece, piece, repliesOf, routesOf, setPiece, standIn } from './stand-in.ts'

export interface Setup {
  trigger: WorkflowNode
  outputs: Outputs
  /** The nodes that run for real, with their credentials bound. */
  real: WorkflowNode[]
  seconds: number
}

/** What became of one of the workflow's nodes in the copy. */
export interface Role {
  id: number
  node: WorkflowNode
  how: (typeof treatments)[number]
  branches: (string | undefined)[]
  /** Linked in this order. */
  pieces: Piece[]
  /** Runs just before it, on the same items, to show what its parameters come to. */
  probe?: Piece
  parts: Part[]
}

function treatmentOf({ node, known }: Original, { trigger, outputs, real }: Setup): Role['how'] {
  if (node.name === trigger.name) return 'trigger'
  if (node.disabled || isTrigger(node, known)) return 'skipped'
  if (real.some(({ name }) => name === node.name)) return 'real'
  if (outputs.byNode.has(node.name)) return 'stand-in'
  if (isTimedWait(node)) return 'skipped'
  return isPure(node, known) || isScript(node, known) || isSignedAnswer(node) ? 'ran' : 'stand-in'
}

const isSignedAnswer = ({ type, parameters }: WorkflowNode) =>
  type === 'n8n-nodes-base.respondToWebhook' && parameters.respondWith === 'jwt'

/** A pure or scripted node as it runs in the copy: without credentials, and without pauses between tries. */
function running({ id, node, known }: Original, outputs: Outputs): Piece {
  const { credentials: _, retryOnFail: __, notes: ___, ...kept } = node
  const parameters = { ...node.parameters }
  if (isSignedAnswer(node)) Object.assign(parameters, { respondWith: 'json', responseBody: '{"token":"(signed)"}' })
  for (const name of isScript(node, known) ? codeParameters : []) {
    const code = node.parameters[name] ?? known?.view(node.parameters).value(name)
    // Always plain text: code that an expression made would escape the guard.
    if (code !== undefined) parameters[name] = guarded(String(code).replace(/^=/, ''), id, routesOf(outputs))
  }
  return { ...kept, parameters }
}

/** What an outward node sends, with its expressions still in it. Some send the item itself, which no parameter shows. */
function sentBy({ node, known, parameters }: Original): Parameters {
  if (isHttpRequest(node)) return requestOf(parameters)
  const mapsAll = /"autoMap(InputData)?"/.test(JSON.stringify(known?.view(node.parameters).resolved() ?? {}))
  const passesOn =
    node.type.endsWith('.executeWorkflow') && Object.keys(Object(Object(parameters.workflowInputs).value)).length === 0
  return mapsAll || passesOn ? { ...parameters, item: '={{ $json }}' } : parameters
}

export function roleOf(original: Original, setup: Setup, digest: string, parser?: Original): Role {
  const { id, node, known, parameters, helper } = original
  const { outputs, real } = setup
  const how = treatmentOf(original, setup)
  const role = { id, node, how, branches: branchesOf(original), parts: [] }
  const replies = () => repliesOf(original, outputs, () => usualReply(node, known, parser))
  if (how === 'skipped') {
    // A stand-in counts its runs, which ends a loop that only the wait would have slowed.
    const passing = { replies: [{ items: [{ json: {} }], keep: true }] }
    return { ...role, pieces: isTimedWait(node) ? standIn(original, outputs, passing) : [piece(node.name, 'noOp', 1)] }
  }
  if (how === 'trigger') {
    const stopping = { ...original, node: { ...node, onError: 'stopWorkflow' as const } }
    return { ...role, pieces: standIn(stopping, outputs, { replies: replies(), digest }) }
  }

  const manyInputs = (known?.inputs(node.parameters)?.filter(({ type }) => type === 'main').length ?? 1) > 1
  const parts = isScript(node, known) || manyInputs ? [] : partsOf(parameters)
  const outward = how === 'real' || (how === 'stand-in' && !isScript(node, known))
  const fields = {
    ...(parts.length > 0 && { parts: parts.map(({ expression }) => `={{ ${expression} }}`) }),
    ...(outward && { sent: Object(evaluable(sentBy(original))) }),
  }
  const probe =
    parts.length > 0 || outward ? { ...setPiece(helper('reads'), fields), executeOnce: node.executeOnce } : undefined
  if (how === 'ran') return { ...role, parts, probe, pieces: [running(original, outputs)] }
  if (how === 'real') return { ...role, parts, probe, pieces: real.filter(({ name }) => name === node.name) }
  // A sub-workflow is called once for all the items, unless it is told otherwise.
  const once = node.type.endsWith('.executeWorkflow') && parameters.mode !== 'each' && outputs.byNode.has(node.name)
  return { ...role, parts, probe, pieces: standIn(original, outputs, { replies: replies(), probe: probe?.name, once }) }
}
