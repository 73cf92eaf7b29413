import { type Analysis, type Node, spread } from '../analysis.ts'
import { mainPorts, portNames } from '../links/ports.ts'
import type { Rule } from '../rule.ts'
import { listed } from '../suggest.ts'
import { awaitsResponder, callersOf, respondersOf } from './responses.ts'
import { nextOf, previousOf, searches } from './running.ts'

const answers = ({ kind, disabled }: Node) => kind === 'respondToWebhook' && !disabled
const dropping = new Set(['filter', 'removeDuplicates'])

/** How items that reach a node may fail to go on towards an answer. */
function leakOf(node: Node, leadsOn: Set<Node>): string | undefined {
  if (node.disabled || node.kind === 'splitInBatches') return undefined
  if (!node.data.alwaysOutputData && (dropping.has(node.kind) || searches(node))) return 'This node may pass no items'
  const ports = mainPorts(node.outputs) ?? []
  const served = new Set(node.outgoing.filter(({ to }) => leadsOn.has(to)).map(({ output }) => output))
  const open =
    node.isTrigger || node.kind === 'compareDatasets' ? [] : portNames(ports).filter((_, at) => !served.has(at))
  if (open.length > 0) return `Output ${listed(open)} leads to no Respond to Webhook node`
  const fallback = (node.get('options') as { fallbackOutput?: unknown } | undefined)?.fallbackOutput ?? 'none'
  const unmatched = node.kind === 'switch' && node.version >= 3 && node.get('mode') === 'rules' && fallback === 'none'
  return unmatched ? 'Items that match no rule are dropped' : undefined
}

/** The nodes from which an answer is certain, however their other branches fare. */
function certain(workflow: Analysis, leadsOn: Set<Node>): Set<Node> {
  const sure = new Set(workflow.once(respondersOf).filter(answers))
  for (const node of sure) {
    for (const earlier of previousOf(node)) {
      if (!sure.has(earlier) && !leakOf(earlier, sure) && leadsOn.has(earlier)) sure.add(earlier)
    }
  }
  return sure
}

export const unansweredCall: Rule = {
  id: 'unanswered-call',
  severity: 'warning',
  description:
    'Every way from a webhook leads to its Respond to Webhook node. After a filter or a search that passes no items, ' +
    'or on a branch without such a node, the caller gets an empty reply.',
  check(workflow, report) {
    const callers = workflow.once(callersOf).filter((node) => !node.disabled && awaitsResponder(node))
    if (callers.length === 0) return
    const leadsOn = spread(workflow.once(respondersOf).filter(answers), previousOf)
    const sure = certain(workflow, leadsOn)
    const doubtful = (nodes: Node[]) => nodes.filter((node) => leadsOn.has(node) && !sure.has(node))
    for (const node of spread(doubtful(callers), (each) => doubtful(nextOf(each)))) {
      const leak = leakOf(node, leadsOn)
      if (!leak) continue
      const advice = leak.startsWith('This')
        ? 'Set alwaysOutputData, and handle the empty item'
        : 'Answer that case too'
      report(node, `${leak}, and then the caller may get no answer. ${advice}.`)
    }
  },
}
