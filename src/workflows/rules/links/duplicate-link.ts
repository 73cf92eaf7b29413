import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

export const duplicateLink: Rule = {
  id: 'duplicate-link',
  severity: 'warning',
  description: 'A link is listed once. Listed twice, it runs its target twice.',
  check({ links }, report) {
    const seen = new Set<string>()
    for (const link of links) {
      const key = `${link.from.index} ${link.type} ${link.output} ${link.to.index} ${link.input}`
      if (seen.has(key)) report(link, `The link to ${quote(link.to.name)} is listed twice. Remove one.`)
      seen.add(key)
    }
  },
}
