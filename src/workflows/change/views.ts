import type { Catalog } from '../catalog/catalog.ts'
import { Ends, linkLines } from '../draft/links.ts'
import { shortenNode } from '../draft/node.ts'
import { isNote } from '../draft/notes.ts'
import { printYaml } from '../draft/print.ts'
import { listOf } from '../draft/values.ts'
import { sortLinks } from '../draft/write.ts'
import type { Workflow, WorkflowNode } from '../workflow.ts'
import { nodeNamed } from './edits.ts'

/* Neither view is a valid draft, so neither can be saved over the whole workflow by mistake. */

function summary({ type, typeVersion, parameters, disabled }: WorkflowNode, catalog: Catalog): string {
  const view = catalog.node(type, typeVersion)?.view(parameters)
  const action = ['resource', 'operation'].map((name) => view?.value(name)).filter((value) => typeof value === 'string')
  return [catalog.shortName(type), action.join('.'), disabled && '(disabled)'].filter(Boolean).join(' ')
}

/** Each node's type and what it does, and the links. */
export function outlineOf(workflow: Workflow, catalog: Catalog): string {
  const { attached, arrows } = sortLinks(workflow)
  const nodes = workflow.nodes
    .filter((node) => !isNote(node))
    .map((node) => {
      const subs = Object.values(attached.get(node.name) ?? {}).flatMap(listOf)
      return `${node.name}: ${summary(node, catalog)}${subs.length > 0 ? `, using ${subs.join(', ')}` : ''}`
    })
  return [`Outline of ${workflow.name}`, ...nodes, '', ...linkLines(arrows, new Ends(workflow.nodes, catalog))].join(
    '\n',
  )
}

/** Some nodes in full, with the links that touch them. */
export function excerptOf(workflow: Workflow, names: string[], catalog: Catalog): string {
  const { attached, arrows } = sortLinks(workflow)
  const nodes = names.map((name) => [name, shortenNode(nodeNamed(workflow, name), catalog, attached.get(name))])
  const touching = arrows.filter(({ from, to }) => names.includes(from) || names.includes(to))
  const links = linkLines(touching, new Ends(workflow.nodes, catalog)).map((line) => `${line}\n`)
  return printYaml({ excerpt: Object.fromEntries(nodes), links: links.join('') || undefined }, 2)
}
