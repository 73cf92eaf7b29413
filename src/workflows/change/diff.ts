import { isDeepStrictEqual } from 'node:util'
import { structuredPatch } from 'diff'
import type { Catalog } from '../catalog/catalog.ts'
import { linkId } from '../draft/compile.ts'
import { Ends } from '../draft/links.ts'
import { shortenNode, typeKeyOf } from '../draft/node.ts'
import type { Path } from '../draft/spots.ts'
import { type Fields, isFields, untagged } from '../draft/values.ts'
import { writeNode } from '../draft/write.ts'
import { linksOf, type Workflow, type WorkflowNode } from '../workflow.ts'
import { pathText } from './paths.ts'

const shown = (value: unknown) => (value === undefined ? '(unset)' : JSON.stringify(value))

/** One line for each value that differs, and for text of several lines, the lines that do. */
function differences(before: unknown, after: unknown, label: string, path: Path = []): string[] {
  if (isDeepStrictEqual(before, after)) return []
  const lists = Array.isArray(before) && Array.isArray(after)
  if (lists || (isFields(before ?? {}) && isFields(after ?? {}))) {
    const [old, now] = [new Map(Object.entries(before ?? {})), new Map(Object.entries(after ?? {}))]
    return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
      differences(old.get(key), now.get(key), label, [...path, lists ? Number(key) : key]),
    )
  }
  const head = `~ ${label}${pathText(path)}:`
  const hunks =
    typeof before === 'string' && typeof after === 'string' && `${before}${after}`.includes('\n')
      ? structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 1, maxEditLength: 2000 })?.hunks
      : undefined
  return hunks
    ? [head, ...hunks.flatMap(({ lines }) => lines.map((line) => `    ${line}`))]
    : [`${head} ${shown(before)} → ${shown(after)}`]
}

function flatNode(node: WorkflowNode, catalog: Catalog): [Fields, Fields] {
  const type = typeKeyOf(node, catalog)
  const short = untagged(shortenNode(node, catalog))
  const { [type]: parameters, ...rest } = isFields(short) ? short : ({} as Fields)
  return [(parameters ?? {}) as Fields, { name: node.name, type, position: node.position.join(), ...rest }]
}

/** What a change does, in the words of a draft. Nodes are told apart by id, so that a rename shows as one. */
export function diffOf(before: Workflow, after: Workflow, catalog: Catalog): string {
  const idless = new Set(before.nodes.flatMap(({ id, name }) => (id ? [] : [name])))
  const keyOf = ({ id, name }: WorkflowNode) => (idless.has(name) ? name : (id ?? name))
  const old = new Map(before.nodes.map((node) => [keyOf(node), node]))
  const now = new Map(after.nodes.map((node) => [keyOf(node), node]))
  const top = ({ name, description, settings }: Workflow) => ({ name, description: description || undefined, settings })
  const lines = differences(top(before), top(after), '')

  for (const [key, node] of old) if (!now.has(key)) lines.push(`- ${node.name}: ${typeKeyOf(node, catalog)}`)
  for (const [key, node] of now) {
    const was = old.get(key)
    if (!was) lines.push(writeNode(node, catalog).trimEnd().replace(/^/gm, '+ '))
    else if (!isDeepStrictEqual(was, node)) {
      const [from, to] = [flatNode(was, catalog), flatNode(node, catalog)]
      lines.push(...[1, 0].flatMap((part) => differences(from[part], to[part], `${node.name} `)))
    }
  }

  const newNames = new Map(before.nodes.map((node) => [node.name, now.get(keyOf(node))?.name]))
  const renamed = (name: string) => newNames.get(name) ?? name
  const oldLinks = new Map(
    linksOf(before.connections).map((link) => [
      linkId({ ...link, from: renamed(link.from), to: renamed(link.to) }),
      link,
    ]),
  )
  const newLinks = new Map(linksOf(after.connections).map((link) => [linkId(link), link]))
  for (const [sign, workflow, links, others] of [
    ['-', before, oldLinks, newLinks],
    ['+', after, newLinks, oldLinks],
  ] as const) {
    const ends = new Ends(workflow.nodes, catalog)
    for (const [id, link] of links) {
      if (!others.has(id))
        lines.push(`${sign} ${ends.spell(link.from, undefined, link)} -> ${ends.spell(link.to, link)}`)
    }
  }
  const pins = ({ pinData }: Workflow, name: (old: string) => string) =>
    Object.keys(pinData ?? {})
      .map(name)
      .sort()
      .join(', ') || undefined
  return [...lines, ...differences(pins(before, renamed), pins(after, String), 'pinned data')].join('\n')
}
