import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { nodeMeant } from './names.ts'

export const linkTarget: Rule = {
  id: 'link-target',
  severity: 'error',
  description: 'Each link leads to a node that exists.',
  repair: "Replaces a node's id by its name, and corrects letter case and spacing.",
  check(workflow, report) {
    for (const link of workflow.dangling) {
      const { meant, message } = nodeMeant(link.to, workflow)
      report(within(link, 'node'), message, { fix: meant ? setTo(link.data, 'node', meant) : undefined })
    }
  },
}
