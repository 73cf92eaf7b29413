import type { Rule } from '../rule.ts'

export const deadEnd: Rule = {
  id: 'dead-end',
  severity: 'warning',
  description: 'Something follows an If or a Switch. With nothing on any output, its decision has no effect.',
  check({ nodes }, report) {
    for (const node of nodes) {
      if ((node.kind === 'if' || node.kind === 'switch') && node.incoming.length > 0 && node.outgoing.length === 0) {
        report(node, 'No output is linked, so this decision has no effect. Link what should happen next.')
      }
    }
  },
}
