import { mainPorts } from '../links/ports.ts'
import type { Rule } from '../rule.ts'
import { listed } from '../suggest.ts'

export const mergeInputs: Rule = {
  id: 'merge-inputs',
  severity: 'error',
  description:
    'A node that combines or compares inputs has a link to each. Where it only appends them, that is a warning.',
  check({ nodes }, report) {
    for (const node of nodes) {
      if ((node.kind !== 'merge' && node.kind !== 'compareDatasets') || node.incoming.length === 0) continue
      const linked = new Set(node.incoming.map(({ input }) => input))
      const empty = [...(mainPorts(node.inputs)?.keys() ?? [])].filter((input) => !linked.has(input))
      if (empty.length === 0) continue
      const combines = !['append', 'passThrough', 'combineBySql'].includes(node.get('mode') as string)
      // With one link it waits for nothing, and passes the first input on.
      const passes =
        node.get('mode') === 'chooseBranch' &&
        node.incoming.length === 1 &&
        linked.has(0) &&
        node.get('useDataOfInput') === 1
      const shared = node.incoming.length > linked.size ? ' Links that share an input run the node once each.' : ''
      report(
        node,
        `Nothing is linked to input ${listed(empty)} (counting from 0). Give each branch its own input.${shared}`,
        {
          severity: combines && !passes && linked.size < 2 ? 'error' : 'warning',
        },
      )
    }
  },
}
