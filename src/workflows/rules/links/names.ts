import type { Analysis } from '../analysis.ts'
import { closest, quote, respelt } from '../suggest.ts'

const namesById = ({ all }: Analysis) => {
  const names = new Map<string, string | undefined>()
  for (const { data, name } of all) {
    const id = typeof data.id === 'string' || typeof data.id === 'number' ? String(data.id) : undefined
    if (id) names.set(id, names.has(id) || !name ? undefined : name)
  }
  return names
}

/** Comparing every wrong name with every node would take too long where thousands are wrong. */
const effort = () => ({ left: 100_000 })

/** For a name that no node has: the node meant, if that is certain, and else the nearest. */
export function nodeNamed(name: string, workflow: Analysis): { meant?: string; near?: string; isId?: boolean } {
  const byId = workflow.once(namesById).get(name)
  if (byId) return { meant: byId, near: byId, isId: true }
  const spent = workflow.once(effort)
  spent.left -= workflow.byName.size
  const names = spent.left > 0 ? [...workflow.byName.keys()] : []
  const meant = respelt(name, names)
  return { meant, near: meant ?? closest(name, names) }
}

/** What to tell the author of a link that names no node, and the node meant. */
export function nodeMeant(name: string, workflow: Analysis): { meant?: string; message: string } {
  const { meant, near, isId } = nodeNamed(name, workflow)
  if (isId) return { meant, message: `Links name nodes, and ${quote(name)} is an id. Use ${quote(meant)}.` }
  const advice = near ? `Did you mean ${quote(near)}?` : 'Add the node, or remove the link.'
  return { meant, message: `There is no node ${quote(name)}. ${advice}` }
}
