import { relink } from '../links/relink.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { loopOutputs as outputsOf, returningLinks } from './loops.ts'

export const loopOutputs: Rule = {
  id: 'loop-outputs',
  severity: 'error',
  description: 'The body of a Loop Over Items hangs on its loop output. On the done output it never runs.',
  repair: 'Moves the body to the loop output, and what stood there to the done output.',
  check(workflow, report) {
    for (const node of workflow.ofKind('splitInBatches')) {
      const { each, done } = outputsOf(node)
      const returning = done < 0 ? [] : returningLinks(workflow, node)
      const [first] = returning.filter(({ output, to }) => output === done && to !== node)
      if (first && !returning.some(({ output }) => output === each)) {
        const onLoop = node.outgoing.filter(({ output }) => output === each)
        const onDone = node.outgoing.filter(({ output }) => output === done)
        // With links on both outputs they were swapped. Otherwise only the body is misplaced.
        const moves = [...(onLoop.length > 0 ? onDone : returning), ...onLoop].map((link) =>
          relink(workflow, link, { output: link.output === done ? each : done }, ''),
        )
        const message = `The loop's body, from ${quote(first.to.name)} on, hangs on output ${done} (done) and never runs. Move it to output ${each} (loop).`
        const apply = () => {
          for (const move of moves) move?.apply()
        }
        const swapped = onLoop.length > 0 ? `, and the rest to output ${done} (done)` : ''
        report(first, message, {
          fix: moves[0] && { message: `Moved the loop's body to output ${each} (loop)${swapped}.`, apply },
        })
      } else if (done >= 0 && node.outgoing.length > 0 && node.outgoing.every(({ output }) => output === done)) {
        report(
          node,
          `Nothing hangs on output ${each} (loop), so the loop never gets to done. Put its body there, and link that back.`,
        )
      }
    }
  },
}
