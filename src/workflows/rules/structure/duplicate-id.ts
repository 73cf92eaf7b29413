import type { Node } from '../analysis.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'

export const duplicateId: Rule = {
  id: 'duplicate-id',
  severity: 'error',
  description: 'No two nodes share an id.',
  check({ all }, report) {
    const owners = new Map<unknown, Node>()
    for (const node of all) {
      const first = owners.get(node.data.id)
      if (!first && node.data.id) owners.set(node.data.id, node)
      if (!first) continue
      report(within(node, 'id'), `${quote(first.name)} has the same id. Give this node another, or none.`)
    }
  },
}
