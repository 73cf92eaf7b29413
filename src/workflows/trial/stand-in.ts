import type { NodeType } from '../catalog/node-type.ts'
import type { Link, Parameters, WorkflowNode } from '../workflow.ts'
import { httpReply, isHttpRequest, pagerOf } from './http.ts'
import { type Plan, standInCode, unwrapCode } from './in-n8n.ts'
import type { Outputs } from './outputs.ts'
import { type Reply, type Route, replyOf } from './replies.ts'

/** A node of the copy, before it has a place. */
export type Piece = Omit<WorkflowNode, 'position'>

export const piece = (name: string, type: string, typeVersion: number, parameters: Parameters = {}): Piece => ({
  name,
  type: `n8n-nodes-base.${type}`,
  typeVersion,
  parameters,
})

const codePiece = (name: string, jsCode: string): Piece => piece(name, 'code', 2, { jsCode })

/** Gives these fields, with the expressions in them worked out for each item. A failure becomes `{ error }`. */
export const setPiece = (name: string, fields: Record<string, object | string>): Piece => {
  const assignments = Object.entries(fields).map(([field, value]) => {
    return { id: field, name: field, value, type: Array.isArray(value) ? 'array' : typeof value }
  })
  return { ...piece(name, 'set', 3.3, { assignments: { assignments } }), onError: 'continueRegularOutput' }
}

export const routesOf = ({ byRequest }: Outputs, parameters?: Parameters): Route[] =>
  byRequest.map(({ pattern, turns }) => ({ pattern, replies: turns.map((given) => httpReply(given, parameters)) }))

export interface Original {
  id: number
  node: WorkflowNode
  known: NodeType | undefined
  /** Those that n8n would read. */
  parameters: Parameters
  /** The links that leave it. */
  links: Link[]
  /** A new name for a node that serves it. */
  helper(job: string): string
}

/** The names of a node's outputs, apart from its error output. */
export function branchesOf({ node, known, links }: Original): (string | undefined)[] {
  const ports = known?.outputs(node.parameters)?.filter(({ type }) => type === 'main')
  if (ports?.length) return ports.map(({ displayName }) => displayName)
  const linked = Math.max(0, ...links.map(({ output }) => output + (node.onError === 'continueErrorOutput' ? 0 : 1)))
  return Array.from({ length: Math.max(1, linked) })
}

export function repliesOf(original: Original, outputs: Outputs, usual: () => Reply): Reply[] {
  const { node, parameters } = original
  const http = isHttpRequest(node)
  const given = outputs.byNode
    .get(node.name)
    ?.map((turn) => (http ? httpReply(turn, parameters) : replyOf(node.name, turn, branchesOf(original), usual)))
  return given ?? outputs.recorded.get(node.name) ?? [http ? httpReply({}, parameters) : usual()]
}

/**
 * The nodes that take an outward node's place, to be linked in this order. The last has its name, so references
 * to it hold, and its error handling, so n8n itself sends failed items to the error output.
 */
export function standIn(original: Original, outputs: Outputs, plan: Plan): Piece[] {
  const { id, node, parameters, helper } = original
  const { name, executeOnce, alwaysOutputData, continueOnFail } = node
  const onError = node.onError ?? (continueOnFail ? 'continueRegularOutput' : 'stopWorkflow')
  const http = isHttpRequest(node)
  const branches = branchesOf(original).length
  const whole = { ...plan, http, continues: onError !== 'stopWorkflow', branches: branches > 1 }
  const code = http
    ? standInCode(whole, id, routesOf(outputs, parameters), pagerOf(parameters))
    : standInCode(whole, id)
  // Only an error output is passed on: Code that continued by itself would hide a loop that never ends.
  const ending = { alwaysOutputData, onError: onError === 'continueErrorOutput' ? onError : undefined }
  if (branches === 1) return [{ ...codePiece(name, code), executeOnce, ...ending }]

  const picks = helper('picks')
  const output = `={{ $(${JSON.stringify(picks)}).item.json.output }}`
  return [
    { ...codePiece(picks, code), executeOnce },
    codePiece(helper('unwraps'), unwrapCode),
    { ...piece(name, 'switch', 3, { mode: 'expression', numberOutputs: branches, output }), ...ending },
  ]
}
