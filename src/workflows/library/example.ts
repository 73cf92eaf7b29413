import type { Catalog } from '../catalog/catalog.ts'
import { printYaml } from '../draft/print.ts'
import { type Fields, isFields, Literal, mapFields } from '../draft/values.ts'
import { draftOf } from '../draft/write.ts'
import type { Workflow } from '../workflow.ts'
import { isNote } from './profile.ts'
import { clipped } from './text.ts'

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

/** A workflow as a draft within `room` characters: whole, with its long values cut, or as its nodes and links alone. */
export function exampleOf(workflow: Workflow, catalog: Catalog, room: number): string | undefined {
  const working = workflow.nodes.filter((node) => !isNote(node)).map(({ notes: _, notesInFlow: __, ...node }) => node)
  const { name, nodes, links } = draftOf({ ...workflow, nodes: working }, catalog)
  const forms: (() => Fields)[] = [
    () => nodes,
    () => mapFields(nodes, shortened),
    () => mapFields(nodes, withoutParameters),
  ]
  for (const form of forms) {
    const value = { name, nodes: form(), links }
    // Printing is slow, and a draft is never much shorter than its JSON.
    const draft = JSON.stringify(value).length * 0.8 <= room ? printYaml(value, 2) : undefined
    if (draft && draft.length <= room) return draft
  }
  return undefined
}
