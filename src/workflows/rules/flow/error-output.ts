import { mainPorts } from '../links/ports.ts'
import { type Rule, within } from '../rule.ts'

export const errorOutput: Rule = {
  id: 'error-output',
  severity: 'warning',
  description: 'A node that sends failures to an error output has something linked there. Otherwise they vanish.',
  check({ nodes }, report) {
    for (const node of nodes) {
      if (node.data.onError !== 'continueErrorOutput') continue
      const last = mainPorts(node.outputs)?.findIndex(({ category }) => category === 'error') ?? -1
      if (last < 1 || node.outgoing.some(({ output }) => output === last)) continue
      report(
        within(node, 'onError'),
        `Nothing is linked to the error output (${last}), so failures vanish and the run counts as a success. Link it, or remove onError.`,
      )
    }
  },
}
