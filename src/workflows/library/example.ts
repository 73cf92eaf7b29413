import type { Catalog } from '../catalog/catalog.ts'
import { printYaml } from '../draft/print.ts'
import { isFields, Literal, mapFields } from '../draft/values.ts'
import { draftOf } from '../draft/write.ts'
import type { Workflow } from '../workflow.ts'
import { isNote } from './profile.ts'
import { clipped } from './text.ts'

const longestExample = 3000
const longestValue = 60

function shortened(value: unknown): unknown {
  if (value instanceof Literal) return new Literal(shortened(value.value))
  if (typeof value === 'string') return clipped(value, longestValue)
  if (Array.isArray(value)) return value.map(shortened)
  return isFields(value) ? mapFields(value, shortened) : value
}

/** A node's first key is its type. */
const withoutParameters = (node: unknown) =>
  isFields(node) ? mapFields(node, (value, key) => (key === Object.keys(node)[0] ? '…' : value)) : node

/** A workflow as ever shorter drafts: whole, with its long values cut, and as its nodes and links alone. */
export function examplesOf(workflow: Workflow, catalog: Catalog): string[] {
  const working = workflow.nodes.filter((node) => !isNote(node)).map(({ notes: _, notesInFlow: __, ...node }) => node)
  const { name, nodes, links } = draftOf({ ...workflow, nodes: working }, catalog)
  const drafts = [nodes, mapFields(nodes, shortened), mapFields(nodes, withoutParameters)]
    // Printing is slow, and a draft is never much shorter than its JSON.
    .filter((form) => JSON.stringify(form).length * 0.8 <= longestExample)
    .map((form) => printYaml({ name, nodes: form, links }, 2))
  return [...new Set(drafts)].filter(({ length }) => length <= longestExample)
}
