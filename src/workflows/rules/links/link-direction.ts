import type { Link } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { giftOf, hasPort } from './ports.ts'
import { relink } from './relink.ts'

/** Whether a link runs from the node that uses a sub-node to that sub-node. */
export function isReversed({ from, to, type }: Link): boolean {
  if (type === 'main' || giftOf(to) !== type || !hasPort(from.inputs, type)) return false
  return !hasPort(from.outputs, type) || !hasPort(to.inputs, type)
}

export const linkDirection: Rule = {
  id: 'link-direction',
  severity: 'error',
  description: 'An AI link runs from the sub-node (a model, memory or tool) to the agent or chain that uses it.',
  repair: 'Turns the link round.',
  check(workflow, report) {
    for (const link of workflow.links.filter(isReversed)) {
      const { from, to, type } = link
      const way = `from ${quote(to.name)} to ${quote(from.name)}`
      report(link, `This ${type} link is the wrong way round. It must run ${way}.`, {
        fix: relink(workflow, link, { from: to, output: 0, to: from, input: 0 }, `Made the link run ${way}.`),
      })
    }
  },
}
