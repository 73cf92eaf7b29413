import type { Rule } from '../rule.ts'
import { loopOutputs, returningLinks } from './loops.ts'

export const loopNotClosed: Rule = {
  id: 'loop-not-closed',
  severity: 'error',
  description: 'The body of a Loop Over Items links back to it. If not, only the first batch is handled.',
  check(workflow, report) {
    for (const node of workflow.ofKind('splitInBatches')) {
      const { each } = loopOutputs(node)
      const body = node.outgoing.filter(({ output }) => output === each)
      if (body.length === 0 || body.some(({ to }) => workflow.isUpstream(to, node))) continue
      // A body on the wrong output has a finding of its own.
      if (returningLinks(workflow, node).length > 0) continue
      report(
        node,
        "Nothing links back here, so only the first batch is handled. Link the body's last node to this one.",
      )
    }
  },
}
