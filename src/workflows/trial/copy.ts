import { randomUUID } from 'node:crypto'
import { sha256 } from '../../platform/digest.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { connectionsOf, type Link, linksOf, type Workflow } from '../workflow.ts'
import { copyName, entryFor } from './entry.ts'
import { parametersOf } from './parameters.ts'
import { type Role, roleOf, type Setup } from './role.ts'
import type { Original, Piece } from './stand-in.ts'

export interface Copy {
  workflow: Workflow
  path: string
  secret: string
  /** Whether the trigger has a caller, who gets an answer. */
  answers: boolean
  roles: Role[]
  /** The tools and memories that a node which runs for real has to do without. */
  detached: string[]
}

/** Time for a slow n8n, on top of the run's own, before another trial may take the copy for abandoned. */
const graceSeconds = 300

/** The roles of the nodes that items can reach, in the order in which n8n runs branches: down, then across. */
function rolesOf(workflow: Workflow, catalog: Catalog, setup: Setup, digest: string, fresh: (name: string) => string) {
  const ordered = workflow.nodes.toSorted((a, b) => a.position[1] - b.position[1] || a.position[0] - b.position[0])
  const originals = new Map<string, Original>()
  for (const [id, node] of ordered.entries()) {
    const known = catalog.node(node.type, node.typeVersion)
    const helper = (job: string) => fresh(`${id} ${job}`)
    originals.set(node.name, { id, node, known, parameters: parametersOf(node, known), links: [], helper })
  }
  const parsers = new Map<string, Original | undefined>()
  const inFlow = new Set([setup.trigger.name])
  for (const link of linksOf(workflow.connections)) {
    if (link.type === 'ai_outputParser') parsers.set(link.to, originals.get(link.from))
    if (link.type !== 'main') continue
    originals.get(link.from)?.links.push(link)
    inFlow.add(link.from).add(link.to)
  }
  const flowing = [...originals].filter(([name]) => inFlow.has(name))
  return new Map(flowing.map(([name, original]) => [name, roleOf(original, setup, digest, parsers.get(name))]))
}

/** A link as it runs in the copy: to its target's probe, and to the first of the target's pieces. */
function relink(link: Link, roles: Map<string, Role>): Link[] {
  const target = roles.get(link.to)
  if (!target || !roles.has(link.from) || target.how === 'trigger') return []
  // A disabled node passes on its first input only.
  if (target.how === 'skipped') return link.input === 0 ? [link] : []
  const onward = { ...link, to: target.pieces[0]?.name ?? link.to, input: target.how === 'stand-in' ? 0 : link.input }
  return target.probe ? [{ ...link, to: target.probe.name, input: 0 }, onward] : [onward]
}

const chain = (pieces: Piece[]): Link[] =>
  pieces.slice(1).map(({ name }, at) => ({ from: pieces[at]?.name ?? '', output: 0, to: name, input: 0, type: 'main' }))

/** Only those that bear on the result are kept: above all, not the error workflow. */
const settingsOf = ({ settings = {} }: Workflow, seconds: number) => ({
  executionOrder: settings.executionOrder,
  timezone: settings.timezone,
  binaryMode: settings.binaryMode,
  executionTimeout: seconds,
  callerPolicy: 'none',
  saveDataSuccessExecution: 'all',
  saveDataErrorExecution: 'all',
})

/** The workflow with a secret webhook in front, and a stand-in for every node that could reach outside. */
export function buildCopy(workflow: Workflow, catalog: Catalog, setup: Setup): Copy {
  const taken = new Set(workflow.nodes.map(({ name }) => name))
  const fresh = (job: string): string => (taken.has(`Flowjig ${job}`) ? fresh(`${job}+`) : `Flowjig ${job}`)
  const [path, secret] = [randomUUID(), randomUUID()]
  const expires = new Date(Date.now() + (setup.seconds + graceSeconds) * 1000)
  const entry = entryFor(setup.trigger, [fresh('entry'), fresh('secret')], path, expires)
  const byName = rolesOf(workflow, catalog, setup, sha256(secret), fresh)
  const roles = [...byName.values()]

  const links = linksOf(workflow.connections)
  const real = new Set(setup.real.map(({ name }) => name))
  const attachments = links.filter(({ type, to }) => type !== 'main' && real.has(to))
  const connections = connectionsOf([
    ...roles.flatMap(({ how, pieces }) => chain(how === 'trigger' ? [...entry.pieces, ...pieces] : pieces)),
    ...links.filter(({ type }) => type === 'main').flatMap((link) => relink(link, byName)),
    ...attachments.filter(({ from }) => real.has(from)),
  ])
  const pieces = [
    ...entry.pieces,
    ...roles.flatMap(({ probe, pieces }) => (probe ? [probe, ...pieces] : pieces)),
    ...setup.real.filter(({ name }) => !byName.has(name)),
  ]
  return {
    path,
    secret,
    answers: entry.answers,
    roles,
    detached: attachments.map(({ from }) => from).filter((name) => !real.has(name)),
    workflow: {
      name: copyName,
      // One below the other, so that branches keep their order and a probe runs just before its node.
      nodes: pieces.map((each, at) => ({ ...each, id: randomUUID(), position: [0, at * 160] })),
      connections,
      settings: settingsOf(workflow, setup.seconds),
      staticData: workflow.staticData,
    },
  }
}
