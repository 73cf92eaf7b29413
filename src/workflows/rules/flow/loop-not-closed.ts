import type { Rule } from '../rule.ts'
import { loopOutputs, returningLinks } from './loops.ts'

export const loopNotClosed: Rule = {
  id: 'loop-not-closed',
  severity: 'error',
  description:
    'The body of a Loop Over Items links back to it. If not, only the first batch is handled (a warning), and what ' +
    'hangs on the done output never runs (an error).',
  check(workflow, report) {
    for (const node of workflow.ofKind('splitInBatches')) {
      const { each, done } = loopOutputs(node)
      const linked = (wanted: number) => node.outgoing.some(({ output }) => output === wanted)
      if (!linked(each) || returningLinks(workflow, node).length > 0) continue
      // With a way back at all, as from a body that is entered in the middle, the next batch is asked for.
      if (node.outgoing.some(({ output, to }) => output === each && workflow.isUpstream(to, node))) continue
      const never = linked(done) ? ', and the done output never fires' : ''
      report(
        node,
        `Nothing links back here, so only the first batch is handled${never}. Link the body's last node to this one.`,
        {
          severity: linked(done) ? 'error' : 'warning',
        },
      )
    }
  },
}
