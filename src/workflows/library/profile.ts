import { sha256 } from '../../platform/digest.ts'
import { actionFor } from '../catalog/actions.ts'
import type { Catalog } from '../catalog/catalog.ts'
import type { Pick } from '../catalog/search/finder.ts'
import type { Workflow, WorkflowNode } from '../workflow.ts'
import { kindOf } from './kinds.ts'

export const isNote = ({ type }: WorkflowNode): boolean => type.endsWith('.stickyNote')

const distinct = <T>(list: T[]): T[] => [...new Set(list)]

export const digest = (value: unknown): string => sha256(JSON.stringify(value), 12)

/** The same for two workflows that differ only in their title, ids, layout, notes or credentials. */
export const idOf = ({ nodes, connections }: Workflow): string =>
  digest([
    nodes.filter((node) => !isNote(node)).map((node) => [node.name, node.type, node.typeVersion, node.parameters]),
    connections,
  ])

/** A node's part of a fingerprint: `slack:message.post`. */
export const featureOf = (catalog: Catalog, { node, action }: Pick): string =>
  [catalog.shortName(node.type), action.id].filter(Boolean).join(':')

export const typeIn = (feature: string): string => feature.split(':')[0] as string

/** Every credential that the workflow takes. */
export function credentialsOf({ nodes }: Workflow, catalog: Catalog) {
  return nodes.flatMap(({ name, type, typeVersion, parameters, credentials = {} }) =>
    (catalog.node(type, typeVersion)?.credentials(parameters) ?? [])
      .filter((slot) => slot.required || slot.name in credentials)
      .map((slot) => ({
        service: catalog.credentialTypes.get(slot.name)?.displayName ?? slot.name,
        credentialType: slot.name,
        description: `For "${name}".`,
      })),
  )
}

function picksOf({ nodes }: Workflow, catalog: Catalog): Pick[] {
  return nodes.flatMap((each) => {
    const node = isNote(each) ? undefined : (catalog.node(each.type, each.typeVersion) ?? catalog.node(each.type))
    return node ? [{ node, action: actionFor(node, each.parameters) }] : []
  })
}

/** The nodes that a workflow uses, and its cluster: `webhook → googleSheets, slack`. */
export function fingerprintOf(workflow: Workflow, catalog: Catalog): { nodes: string[]; cluster: string } {
  const picks = picksOf(workflow, catalog)
  const names = (keep: (pick: Pick) => unknown) =>
    distinct(picks.filter(keep).map(({ node }) => catalog.shortName(node.type))).sort()
  const triggers = names(({ node }) => node.isTrigger)
  const apps = names(({ node }) => !node.isTrigger && node.description.credentials)
  return {
    nodes: distinct(picks.map((pick) => featureOf(catalog, pick))),
    cluster: [triggers.join(', '), apps.join(', ')].filter(Boolean).join(' → '),
  }
}

/** Long values are mostly notes, prompts and code, which say what they are for at the start. */
const longestValue = 300
const mostWords = 400

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.slice(0, longestValue)]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}

/** What a workflow is searched by, apart from its title and requests. */
export function wordsIn(workflow: Workflow, catalog: Catalog) {
  const picks = picksOf(workflow, catalog)
  const working = workflow.nodes.filter((node) => !isNote(node))
  const values = workflow.nodes.flatMap(({ parameters, notes }) => textsIn([notes, parameters])).join(' ')
  const apps = picks.map(({ node }) => node).filter((node) => node.isTrigger || node.description.credentials)
  const kinds = apps.flatMap(({ type, description }) => [
    kindOf(catalog.shortName(type)),
    ...(description.codex?.alias ?? []),
  ])
  return {
    kinds: distinct(kinds).join('\n'),
    names: distinct(working.map(({ name }) => name.replace(/\d+$/, ''))).join('\n'),
    types: distinct(picks.map(({ node }) => `${catalog.shortName(node.type)} ${node.description.displayName}`)).join(
      '\n',
    ),
    actions: distinct(picks.map(({ action }) => action.label)).join('\n'),
    values: distinct(values.match(/(?<![\p{L}\d])\p{L}{3,}(?![\p{L}\d])/gu) ?? [])
      .slice(0, mostWords)
      .join(' '),
  }
}
