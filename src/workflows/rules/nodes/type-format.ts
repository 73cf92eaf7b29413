import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { similarType, typeMeant, wellFormed } from './types.ts'

export const typeFormat: Rule = {
  id: 'type-format',
  severity: 'error',
  description: "A node's type is its package and its name, as in n8n-nodes-base.slack.",
  repair: 'Writes out a short name that stands for one type.',
  check({ all, catalog }, report) {
    for (const node of all) {
      if (!node.type || catalog.has(node.type) || wellFormed.test(node.type)) continue
      const meant = typeMeant(node, catalog)
      const advice = meant ? ` Use ${quote(meant)}.` : similarType(node, catalog)
      report(within(node, 'type'), `${quote(node.type)} is not the name of a node type.${advice}`, {
        fix: meant ? setTo(node.data, 'type', meant) : undefined,
      })
    }
  },
}
