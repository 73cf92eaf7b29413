import { type Rule, within } from '../rule.ts'

export const duplicateName: Rule = {
  id: 'duplicate-name',
  severity: 'error',
  description: 'No two nodes share a name. n8n would keep only the last.',
  check({ all, byName }, report) {
    for (const node of all) {
      if (node.name && byName.get(node.name) !== node) {
        report(within(node, 'name'), 'Another node has this name, and n8n would keep only one. Rename one of them.')
      }
    }
  },
}
