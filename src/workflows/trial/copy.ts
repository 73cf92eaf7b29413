import { randomUUID } from 'node:crypto'
import type { Catalog } from '../catalog/catalog.ts'
import { codeParameters } from '../script/parse.ts'
import { connectionsOf, type Link, linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'
import { copyName, digestOf, entryFor } from './entry.ts'
import { isHttpRequest, requestOf } from './http.ts'
import { guarded } from './in-n8n.ts'
import type { Outputs } from './outputs.ts'
import { evaluable, type Part, parametersOf, partsOf } from './parameters.ts'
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

export interface Copy {
  workflow: Workflow
  path: string
  secret: string
  /** Whether the trigger has a caller, who gets an answer. */
  answers: boolean
  roles: Role[]
}

/** Time for a slow n8n, on top of the run's own, before another trial may take the copy for abandoned. */
const graceSeconds = 300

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
    const code = known?.view(node.parameters).value(name)
    // Always plain text: code that an expression made would escape the guard.
    if (code !== undefined) parameters[name] = guarded(String(code).replace(/^=/, ''), id, routesOf(outputs))
  }
  return { ...kept, parameters }
}

function roleOf(original: Original, setup: Setup, digest: string, parser?: Original): Role {
  const { id, node, known, parameters, helper } = original
  const { outputs, real } = setup
  const how = treatmentOf(original, setup)
  const role = { id, node, how, branches: branchesOf(original), parts: [] }
  const replies = () => repliesOf(original, outputs, () => usualReply(node, known, parser))
  if (how === 'skipped') return { ...role, pieces: [piece(node.name, 'noOp', 1)] }
  if (how === 'trigger') {
    const stopping = { ...original, node: { ...node, onError: 'stopWorkflow' as const } }
    return { ...role, pieces: standIn(stopping, outputs, { replies: replies(), digest }) }
  }

  const manyInputs = (known?.inputs(node.parameters)?.filter(({ type }) => type === 'main').length ?? 1) > 1
  const parts = isScript(node, known) || manyInputs ? [] : partsOf(parameters)
  const outward = how === 'real' || (how === 'stand-in' && !isScript(node, known))
  const fields = {
    ...(parts.length > 0 && { parts: parts.map(({ expression }) => `={{ ${expression} }}`) }),
    ...(outward && { sent: Object(evaluable(isHttpRequest(node) ? requestOf(parameters) : parameters)) }),
  }
  const probe =
    parts.length > 0 || outward ? { ...setPiece(helper('reads'), fields), executeOnce: node.executeOnce } : undefined
  if (how === 'ran') return { ...role, parts, probe, pieces: [running(original, outputs)] }
  if (how === 'real') return { ...role, parts, probe, pieces: real.filter(({ name }) => name === node.name) }
  // A sub-workflow is called once for all the items, unless it is told otherwise.
  const once = node.type.endsWith('.executeWorkflow') && parameters.mode !== 'each' && outputs.byNode.has(node.name)
  return { ...role, parts, probe, pieces: standIn(original, outputs, { replies: replies(), probe: probe?.name, once }) }
}

const chain = (pieces: Piece[]): Link[] =>
  pieces.slice(1).map(({ name }, at) => ({ from: pieces[at]?.name ?? '', output: 0, to: name, input: 0, type: 'main' }))

/** The workflow with a secret webhook in front, and a stand-in for every node that could reach outside. */
export function buildCopy(workflow: Workflow, catalog: Catalog, setup: Setup): Copy {
  const links = linksOf(workflow.connections)
  const taken = new Set(workflow.nodes.map(({ name }) => name))
  const fresh = (wanted: string): string => (taken.has(wanted) ? fresh(`${wanted}+`) : wanted)
  const originals = new Map<string, Original>()
  // n8n runs branches from the top of the canvas down, then from the left.
  const ordered = workflow.nodes.toSorted((a, b) => a.position[1] - b.position[1] || a.position[0] - b.position[0])
  for (const [id, node] of ordered.entries()) {
    const known = catalog.node(node.type, node.typeVersion)
    const helper = (job: string) => fresh(`Flowjig ${id} ${job}`)
    originals.set(node.name, { id, node, known, parameters: parametersOf(node, known), links: [], helper })
  }
  const parsers = new Map<string, Original | undefined>()
  const inFlow = new Set([setup.trigger.name])
  for (const link of links) {
    if (link.type === 'ai_outputParser') parsers.set(link.to, originals.get(link.from))
    if (link.type !== 'main') continue
    originals.get(link.from)?.links.push(link)
    inFlow.add(link.from).add(link.to)
  }

  const [path, secret] = [randomUUID(), randomUUID()]
  const roles = new Map(
    [...originals]
      .filter(([name]) => inFlow.has(name))
      .map(([name, original]) => [name, roleOf(original, setup, digestOf(secret), parsers.get(name))]),
  )
  const attached = setup.real.filter(({ name }) => !inFlow.has(name))
  const isReal = (name: string) =>
    setup.real.some((node) => node.name === name && (!node.disabled || !inFlow.has(name)))
  const expires = new Date(Date.now() + (setup.seconds + graceSeconds) * 1000)
  const entry = entryFor(setup.trigger, [fresh('Flowjig entry'), fresh('Flowjig secret')], path, expires)

  const copied = links.flatMap((link): Link[] => {
    if (link.type !== 'main') return isReal(link.from) && isReal(link.to) ? [link] : []
    const target = roles.get(link.to)
    if (!target || !roles.has(link.from) || target.how === 'trigger') return []
    // A disabled node passes on its first input only.
    if (target.how === 'skipped') return link.input === 0 ? [link] : []
    const input = target.how === 'stand-in' ? 0 : link.input
    const onward = { ...link, to: target.pieces[0]?.name ?? link.to, input }
    return target.probe ? [{ ...link, to: target.probe.name, input: 0 }, onward] : [onward]
  })
  const within = [...roles.values()].flatMap(({ how, pieces }) =>
    chain(how === 'trigger' ? [...entry.pieces, ...pieces] : pieces),
  )
  const pieces = [
    ...entry.pieces,
    ...[...roles.values()].flatMap(({ probe, pieces }) => (probe ? [probe, ...pieces] : pieces)),
    ...attached,
  ]

  const { executionOrder, timezone, binaryMode } = workflow.settings ?? {}
  const settings = {
    ...{ executionOrder, timezone, binaryMode, executionTimeout: setup.seconds, callerPolicy: 'none' },
    ...{ saveDataSuccessExecution: 'all', saveDataErrorExecution: 'all' },
  }
  return {
    ...{ path, secret, answers: entry.answers, roles: [...roles.values()] },
    workflow: {
      name: copyName,
      // One below the other, so that branches keep their order and a probe runs just before its node.
      nodes: pieces.map((each, at) => ({ ...each, id: randomUUID(), position: [0, at * 160] })),
      connections: connectionsOf([...within, ...copied]),
      settings,
      staticData: workflow.staticData,
    },
  }
}
