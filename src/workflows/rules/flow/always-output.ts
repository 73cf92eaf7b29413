import { mainPorts } from '../links/ports.ts'
import { type Rule, within } from '../rule.ts'

export const alwaysOutput: Rule = {
  id: 'always-output',
  severity: 'warning',
  description:
    '`alwaysOutputData` on a node that branches. Its first output gets an empty item whenever the items go another way.',
  check({ nodes }, report) {
    for (const node of nodes) {
      if (node.data.alwaysOutputData !== true || node.kind === 'splitInBatches') continue
      const linked = new Set(node.outgoing.map(({ output }) => output))
      if (!linked.has(0) || linked.size < 2) continue
      const when = mainPorts(node.outputs)?.at(-1)?.category === 'error' ? 'it fails' : 'all items take another output'
      report(
        within(node, 'alwaysOutputData'),
        `When ${when}, the first output gets an empty item as well, so both branches run. Remove alwaysOutputData, or test for the empty item.`,
      )
    }
  },
}
