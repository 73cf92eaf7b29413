import { type Node, spread } from '../analysis.ts'
import { giftOf } from '../links/ports.ts'
import type { Rule } from '../rule.ts'
import { nextOf, running } from './running.ts'

const isFirst = ({ incoming, attachedTo }: Node) => incoming.length + attachedTo.length === 0

export const unreachableNode: Rule = {
  id: 'unreachable-node',
  severity: 'warning',
  description: 'A trigger leads to each node, and to something. Of a stretch that never runs, the first node is named.',
  check(workflow, report) {
    const covered = new Set(workflow.once(running))
    const stray = workflow.nodes.filter((node) => !covered.has(node) && node.attachedTo.length === 0)
    // A stray loop has no first node, so any of its nodes will do.
    for (const node of [...stray.filter(isFirst), ...stray]) {
      if (covered.has(node)) continue
      const stretch = spread([node], (each) => nextOf(each).filter((next) => !covered.has(next)))
      for (const each of stretch) covered.add(each)
      if (!node.spec && node.outgoing.length > 0 && isFirst(node)) continue
      const rest = stretch.size > 1 ? ', nor does what follows it' : ''
      report(
        node,
        giftOf(node)
          ? `No node uses this sub-node. Attach it (${giftOf(node)}), or remove it.`
          : `No trigger leads here, so the node never runs${rest}. Link it, or remove it.`,
      )
    }
    if (workflow.nodes.length < 2) return
    for (const node of workflow.nodes) {
      if (node.isTrigger && node.outgoing.length + node.attached.length === 0) {
        report(node, 'This trigger leads nowhere. Link it to the first step, or remove it.')
      }
    }
  },
}
