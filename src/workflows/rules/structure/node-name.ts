import { type Rule, within } from '../rule.ts'

export const nodeName: Rule = {
  id: 'node-name',
  severity: 'error',
  description: 'Each node has a name, by which links and expressions refer to it.',
  check({ all }, report) {
    for (const node of all) {
      if (!node.name.trim()) report(within(node, 'name'), 'The node needs a name, as text.')
    }
  },
}
