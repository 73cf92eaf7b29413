import type { Node } from '../analysis.ts'
import { mainPorts } from '../links/ports.ts'
import { reachOf } from '../reach.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { loopsOf } from './loops.ts'

const deciding = new Set(['splitInBatches', 'if', 'switch', 'filter', 'removeDuplicates', 'form'])
const passing = new Set(['set', 'noOp', 'wait', 'sort', 'limit', 'renameKeys', 'dateTime', 'crypto', 'aggregate'])

const decides = (node: Node) =>
  !node.disabled && (deciding.has(node.kind) || !node.spec || mainPorts(node.outputs)?.length !== 1)

export const endlessLoop: Rule = {
  id: 'endless-loop',
  severity: 'warning',
  description:
    'Each cycle of links passes a node that can end it, such as an If or a Loop Over Items. It is an error if none ' +
    'of its nodes can even return no items.',
  check(workflow, report) {
    for (const loop of workflow.once(loopsOf)) {
      const rest = [...loop].filter((node) => !decides(node))
      const numbers = new Map(rest.map((node, at) => [node, at]))
      const reaches = reachOf(rest.map(({ outgoing }) => outgoing.flatMap(({ to }) => numbers.get(to) ?? [])))
      const first = rest.findIndex((_, at) => reaches(at, at))
      const cycle = first < 0 ? [] : rest.filter((_, at) => reaches(first, at) && reaches(at, first))
      if (!cycle[0]) continue
      const certain = cycle.every(({ kind, disabled }) => disabled || passing.has(kind))
      const names = listed(
        cycle.map(({ name }) => quote(name)),
        5,
      )
      const fate = certain ? 'never ends' : 'ends only if a node fails or returns no items'
      report(cycle[0], `The cycle through ${names} ${fate}. Put an If in it, or remove the link back.`, {
        severity: certain ? 'error' : 'warning',
      })
    }
  },
}
