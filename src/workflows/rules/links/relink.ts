import type { Connections } from '../../workflow.ts'
import type { Analysis, Link } from '../analysis.ts'
import { put } from '../fixes.ts'
import type { Fix } from '../rule.ts'
import { connectionsShape } from './connections-shape.ts'

function isWellFormed(workflow: Analysis): boolean {
  let sound = true
  connectionsShape.check(workflow, () => {
    sound = false
  })
  return sound
}

function remove(connections: Connections, { from, type, output, data }: Link): void {
  const kinds = connections[from.name] ?? {}
  const outputs = kinds[type] ?? []
  outputs[output] = outputs[output]?.filter((entry) => entry !== data) ?? []
  while (outputs.length > 0 && !outputs.at(-1)?.length) outputs.pop()
  if (outputs.length === 0) delete kinds[type]
  if (Object.keys(kinds).length === 0) delete connections[from.name]
}

function add(connections: Connections, { from, type, output, to, input }: Link): void {
  if (!Object.hasOwn(connections, from.name)) put(connections, from.name, {})
  const kinds = connections[from.name] ?? {}
  const outputs = kinds[type] ?? []
  kinds[type] = outputs
  while (outputs.length <= output) outputs.push([])
  const targets = outputs[output] ?? []
  const known = targets.some(({ node, index }) => node === to.name && index === input)
  outputs[output] = known ? targets : [...targets, { node: to.name, type, index: input }]
}

/** A fix that replaces a link by a changed one. Links are left alone while any of them is malformed. */
export function relink(workflow: Analysis, link: Link, changes: Partial<Link>, message: string): Fix | undefined {
  if (!workflow.once(isWellFormed)) return undefined
  return {
    message,
    apply() {
      remove(workflow.data.connections as Connections, link)
      add(workflow.data.connections as Connections, { ...link, ...changes })
    },
  }
}
