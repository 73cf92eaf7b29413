import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { claimsBuiltIn, similarType, typeMeant, wellFormed } from './types.ts'

export const unknownType: Rule = {
  id: 'unknown-type',
  severity: 'error',
  description:
    "A type in one of n8n's own packages exists there. A community node that the catalogue lacks draws a warning.",
  repair: 'Corrects the package or the letter case of a type that exists.',
  check({ all, catalog }, report) {
    for (const node of all) {
      if (node.spec || catalog.has(node.type) || !wellFormed.test(node.type)) continue
      const place = within(node, 'type')
      if (!claimsBuiltIn(node.type)) {
        const message = `${quote(node.type)} is not in the catalogue, so it goes unchecked. Make sure that your n8n has it, or add its package to nodeSources.`
        report(place, message, { severity: 'warning' })
        continue
      }
      const meant = typeMeant(node, catalog)
      const advice = meant ? ` Use ${quote(meant)}.` : similarType(node, catalog)
      report(place, `n8n has no node type ${quote(node.type)}.${advice}`, {
        fix: meant ? setTo(node.data, 'type', meant) : undefined,
      })
    }
  },
}
