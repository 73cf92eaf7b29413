import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'

export const nodeId: Rule = {
  id: 'node-id',
  severity: 'error',
  description: "A node's id is text, and not empty. It may be left out: n8n then assigns one.",
  repair: 'Puts a number in quotes.',
  check({ all }, report) {
    for (const node of all) {
      const { id } = node.data
      if (id === undefined || (typeof id === 'string' && id.trim())) continue
      report(within(node, 'id'), `The id cannot be ${quote(id)}. Give it as text, or leave it out.`, {
        fix: typeof id === 'number' ? setTo(node.data, 'id', String(id)) : undefined,
      })
    }
  },
}
