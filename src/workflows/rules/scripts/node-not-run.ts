import type { NodeUse } from '../../script/reading.ts'
import type { Analysis, Node } from '../analysis.ts'
import { running } from '../flow/running.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { usesIn } from './uses.ts'

const readsItems = ({ member }: NodeUse) => !/^(isExecuted|params|parameter|context|runIndex)$/.test(member ?? '')
const pairs = ({ via, member }: NodeUse) => via === '$' && /^(item|itemMatching|pairedItem)$/.test(member ?? '')

/** n8n runs the branches that leave a node one after another, from the top of the canvas down. */
function onEarlierBranch(workflow: Analysis, other: Node, reader: Node): boolean | undefined {
  const leadsTo = (from: Node, to: Node) => from === to || workflow.isUpstream(from, to)
  const height = ({ data }: Node) => (Array.isArray(data.position) ? Number(data.position[1]) : 0)
  const forks = workflow.all.filter((node) => node.outgoing.length > 1 && leadsTo(node, other) && leadsTo(node, reader))
  if (forks.length === 0) return undefined
  return forks.some(({ outgoing }) => {
    const next = outgoing.map(({ to }) => to)
    const first = Math.min(...next.filter((node) => leadsTo(node, other)).map(height))
    return next.some((node) => !leadsTo(node, other) && leadsTo(node, reader) && height(node) >= first)
  })
}

export const nodeNotRun: Rule = {
  id: 'node-not-run',
  severity: 'error',
  description:
    'An expression or Code reads a node that has not run by then, or asks for `.item` of a node on another branch.',
  check(workflow, report) {
    const uses = usesIn(workflow, ({ nodes }, { value }) =>
      nodes.filter((use) => {
        const other = workflow.byName.get(use.name)
        return other && other.attachedTo.length === 0 && readsItems(use) && !workflow.isUpstream(other, value.node)
      }),
    )
    for (const { script, use, offset, all } of uses) {
      const { value } = script
      const other = workflow.byName.get(use.name) as Node
      const [reader = value.node] = workflow.hostsOf(value.node)
      const isTested = script.read.some(({ nodes }) =>
        nodes.some(({ name, member }) => name === use.name && member === 'isExecuted'),
      )
      // What nothing leads to never runs, and another rule says so.
      if (isTested || !workflow.once(running).has(reader) || (script.kind === 'code' && use.guarded)) continue
      const name = quote(use.name)
      if (other === reader || workflow.isUpstream(reader, other)) {
        const which = other === reader ? 'is this very node' : 'runs after this node'
        report(value, `${name} ${which}, so it has no data yet. Read a node that runs before.`, { offset })
        continue
      }
      const isEarlier = onEarlierBranch(workflow, other, reader)
      if (isEarlier === undefined) {
        report(value, `${name} never runs before this node, as no link leads here from it. Link them.`, { offset })
      } else if (all.some((each) => pairs(each.use))) {
        report(value, `${name} is on another branch, so .item finds no item of it. Merge the branches first.`, {
          offset,
        })
      } else if (!isEarlier) {
        report(value, `${name} is on a branch that runs later. Merge the branches first.`, {
          offset,
          severity: 'warning',
        })
      }
    }
  },
}
