import { type Rule, within } from '../rule.ts'

export const typeMissing: Rule = {
  id: 'type-missing',
  severity: 'error',
  description: 'Each node has a type.',
  check({ all }, report) {
    for (const node of all) {
      if (!node.type) report(within(node, 'type'), 'The node needs a type, such as "n8n-nodes-base.set".')
    }
  },
}
