import { FlowjigError } from '../../../core/errors.ts'
import { didYouMean } from '../../rules/suggest.ts'
import { type Action, actionsOf, defaultAction } from '../actions.ts'
import type { Catalog } from '../catalog.ts'
import type { Port } from '../description.ts'
import type { NodeType } from '../node-type.ts'
import type { Pick } from '../search/finder.ts'
import { attachmentKey, draftExample, exampleOf } from './example.ts'
import { guideFor } from './guides.ts'
import { shapeOf, signatureOf } from './signature.ts'

export interface Wanted {
  type: string
  operation?: string
  version?: number
  parameter?: string
}

function findAction(node: NodeType, name: string, wanted: string | undefined): Action {
  if (!wanted) return defaultAction(node)
  const actions = actionsOf(node)
  const id = wanted.toLowerCase().replace(/[:/ ]/, '.')
  const where = (test: (own: string) => boolean) => actions.filter((action) => test(action.id.toLowerCase()))
  // Where only the operation or only the resource is named, the node's own default settles the other.
  const candidates = [
    where((own) => own === id),
    where((own) => own.endsWith(`.${id}`) || id.endsWith(`.${own}`)),
    where((own) => own.startsWith(`${id}.`)),
  ].find((list) => list.length > 0)
  const usual = defaultAction(node).parameters.resource
  const found =
    candidates?.find(({ parameters }) => parameters.resource === usual && id !== usual) ??
    candidates?.find(
      ({ parameters }) => node.view({ resource: parameters.resource }).value('operation') === parameters.operation,
    ) ??
    candidates?.[0]
  if (found) return found
  throw new FlowjigError(
    'not-found',
    `${name} has no operation "${wanted}". It has ${listActions(actions) || 'none to choose'}.`,
  )
}

function findNode(catalog: Catalog, wanted: Wanted): Pick {
  const [, spelt = '', pinned, after] = /^(.*?)(?:@(\d[\d.]*))?(?:[: ]+([\w.-]+))?$/s.exec(wanted.type.trim()) ?? []
  const whole = catalog.resolve(wanted.type.replaceAll(' ', ''))
  const type = whole ?? catalog.resolve(spelt)
  if (!type) {
    const names = catalog.types.map((each) => catalog.shortName(each))
    throw new FlowjigError(
      'not-found',
      `There is no node type "${wanted.type}".${didYouMean(spelt, names) || ' Search for one by what it does.'}`,
    )
  }
  const name = catalog.shortName(type)
  const version = wanted.version ?? (pinned ? Number(pinned) : undefined)
  const node = catalog.node(type, version)
  if (!node)
    throw new FlowjigError(
      'not-found',
      `${name} has no version ${version}. It has ${catalog.versions(type).join(', ')}.`,
    )
  return { node, action: findAction(node, name, wanted.operation ?? (whole ? undefined : after)) }
}

/** `message.{post,update} user.get` */
function listActions(actions: Action[]): string {
  const byResource = new Map<string, string[]>()
  for (const { id } of actions) {
    const [resource = '', operation] = id.split(/\.(.*)/)
    byResource.set(resource, [...(byResource.get(resource) ?? []), ...(operation ? [operation] : [])])
  }
  return [...byResource]
    .map(([resource, list]) => (list.length > 1 ? `${resource}.{${list}}` : [resource, ...list].join('.')))
    .join(' ')
}

/** The actions besides this one: all if that is short, else those of its resource and the other resources' names. */
function otherActions({ node, action }: Pick, room: number): string {
  const others = actionsOf(node).filter((each) => each !== action)
  const { resource } = action.parameters
  const brief = others.map((each) =>
    each.parameters.resource === resource ? each : { ...each, id: `${each.parameters.resource}.…` },
  )
  const all = listActions(others)
  return all.length <= room ? all : listActions([...new Map(brief.map((each) => [each.id, each])).values()])
}

/** How to link it, where that is more than one input and one output. */
function linksOf({ node, action }: Pick): string[] {
  const given = node.view(action.parameters).resolved()
  const [inputs = [], outputs = []] = [node.inputs(given), node.outputs(given)]
  const isMain = ({ type }: Port) => type === 'main'
  const takes = inputs
    .filter((port) => !isMain(port))
    .map(({ type, required }) => attachmentKey(type) + (required ? '*' : ''))
  const gives = outputs.find((port) => !isMain(port))
  const named = outputs.filter(isMain).map(({ displayName }, at) => `.${displayName ?? at}`)
  return [
    takes.length > 0 && `Attach: ${[...new Set(takes)].join(', ')}`,
    gives && `A sub-node: name it in another's ${attachmentKey(gives.type)}`,
    inputs.filter(isMain).length > 1 &&
      `Inputs: ${inputs
        .filter(isMain)
        .map((_, at) => `.input${at + 1}`)
        .join(' ')}`,
    named.length > 1 && `Outputs: ${named.join(' ')}`,
  ].filter((line) => typeof line === 'string')
}

function outputOf({ node, action }: Pick, room: number): string | undefined {
  const schema = node.outputSchema(action.parameters)
  return guideFor(node, action)?.output ?? (schema?.properties && shapeOf(schema, room))
}

/** One node, version and action, for `node_get`. */
export function explainNode(catalog: Catalog, wanted: Wanted) {
  const pick = findNode(catalog, wanted)
  const { node, action } = pick
  const type = catalog.shortName(node.type)
  const only = wanted.parameter?.split('.')[0]
  const { lines, cut } = signatureOf(node, action, { room: 1200, levels: only ? [0, 0] : [1, 2], only })
  if (only && lines.length === 0) {
    throw new FlowjigError(
      'not-found',
      `${type} ${action.id} has no parameter "${only}".${didYouMean(only, [...node.view({}).declared.keys()])}`,
    )
  }
  const notes = [node.description.hidden && 'n8n has retired this node.', guideFor(node, action)?.note]
  return {
    type,
    fullType: node.type,
    version: node.version,
    versions: catalog.versions(node.type),
    operation: action.id || undefined,
    description: action.label,
    parameters: lines,
    shortened: cut(),
    ...(!only && {
      links: linksOf(pick),
      credentials: node.credentials(action.parameters).map(({ name }) => name),
      output: outputOf(pick, 300),
      note: notes.filter(Boolean).join(' ') || undefined,
      example: draftExample(catalog, node, action, 'Step'),
      otherOperations: otherActions(pick, 160) || undefined,
    }),
  }
}

/** A node in a few lines of a prompt: its example first, as that is what a model copies. */
export function briefNode(catalog: Catalog, pick: Pick, room: number, settled: string[] = []): string {
  const { node, action } = pick
  const output = outputOf(pick, room / 3)
  const lines = [
    ...signatureOf(node, action, { room, levels: [room > 1000 ? 1 : 2, 4], settled }).lines,
    ...linksOf(pick),
    output && `Gives ${output}`,
    guideFor(node, action)?.note,
  ]
  return [exampleOf(catalog, node, action).line, ...lines.filter(Boolean)].join('\n  ')
}
