import type { Node } from '../analysis.ts'
import { mainPorts } from '../links/ports.ts'
import { reachOf } from '../reach.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { loopsOf } from './loops.ts'
import { searches } from './running.ts'

const deciding = new Set(['splitInBatches', 'if', 'switch', 'filter', 'removeDuplicates', 'form'])
const scripted = new Set(['code', 'function', 'executeWorkflow', 'splitOut', 'itemLists', 'merge', 'wait'])

/** A search or Code can end a cycle by returning no items, and one with a Wait may be meant to go on. */
const mayEnd = (node: Node) => !node.disabled && (scripted.has(node.kind) || searches(node))

const decides = (node: Node) =>
  !node.disabled && (deciding.has(node.kind) || !node.spec || mainPorts(node.outputs)?.length !== 1)

export const endlessLoop: Rule = {
  id: 'endless-loop',
  severity: 'error',
  description:
    'Each cycle of links passes a node that can end it, such as an If or a Loop Over Items. It is a warning where ' +
    'the cycle waits, or one of its nodes may return no items.',
  check(workflow, report) {
    for (const loop of workflow.once(loopsOf)) {
      const rest = [...loop].filter((node) => !decides(node))
      const numbers = new Map(rest.map((node, at) => [node, at]))
      const reaches = reachOf(rest.map(({ outgoing }) => outgoing.flatMap(({ to }) => numbers.get(to) ?? [])))
      const first = rest.findIndex((_, at) => reaches(at, at))
      const cycle = first < 0 ? [] : rest.filter((_, at) => reaches(first, at) && reaches(at, first))
      if (!cycle[0]) continue
      const certain = !cycle.some(mayEnd)
      const names = listed(
        cycle.map(({ name }) => quote(name)),
        5,
      )
      const fate = certain ? 'never ends' : 'has no node that decides when to stop'
      report(cycle[0], `The cycle through ${names} ${fate}. Put an If in it, or remove the link back.`, {
        severity: certain ? 'error' : 'warning',
      })
    }
  },
}
