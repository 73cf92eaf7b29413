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

/** For a name that no node has: what to tell its author, and the node meant if that is certain. */
export function nodeMeant(name: string, workflow: Analysis): { meant?: string; message: string } {
  const byId = workflow.once(namesById).get(name)
  if (byId) return { meant: byId, message: `Links name nodes, and ${quote(name)} is an id. Use ${quote(byId)}.` }
  const spent = workflow.once(effort)
  spent.left -= workflow.byName.size
  const names = spent.left > 0 ? [...workflow.byName.keys()] : []
  const meant = respelt(name, names)
  const near = meant ?? closest(name, names)
  const advice = near ? `Did you mean ${quote(near)}?` : 'Add the node, or remove the link.'
  return { meant, message: `There is no node ${quote(name)}. ${advice}` }
}
