import { type Analysis, type Link, type Node, spread } from '../analysis.ts'
import { nextOf } from './running.ts'

/** The nodes on a cycle or after one: those that are left when all that nothing leads to are taken away in turn. */
function tangled({ all }: Analysis): Node[] {
  const waiting = new Map(all.map((node) => [node, node.incoming.length]))
  const free = all.filter(({ incoming }) => incoming.length === 0)
  for (const node of free) {
    for (const { to } of node.outgoing) {
      const left = (waiting.get(to) ?? 0) - 1
      waiting.set(to, left)
      if (left === 0) free.push(to)
    }
  }
  return all.filter((node) => waiting.get(node))
}

/** Each largest set of nodes that all lead to one another. */
export function loopsOf(workflow: Analysis): Set<Node>[] {
  const loops: Set<Node>[] = []
  const seen = new Set<Node>()
  for (const node of tangled(workflow)) {
    if (seen.has(node) || !workflow.isUpstream(node, node)) continue
    const loop = spread([node], (each) => nextOf(each).filter((next) => workflow.isUpstream(next, node)))
    for (const member of loop) seen.add(member)
    loops.push(loop)
  }
  return loops
}

/**
 * The links out of a Loop Over Items that lead back to it. Going round an outer loop does not count: that comes in by
 * a node which can be reached without passing this one.
 */
export function returningLinks(workflow: Analysis, node: Node): Link[] {
  const loop = workflow.once(loopsOf).find((each) => each.has(node))
  if (!loop) return []
  const inside = (nodes: Node[]) => nodes.filter((each) => each !== node && loop.has(each))
  const entrances = [...loop].filter(({ incoming }) => incoming.some(({ from }) => !loop.has(from)))
  const before = spread(inside(entrances), (each) => inside(nextOf(each)))
  const sources = ({ incoming }: Node) => inside(incoming.map(({ from }) => from)).filter((each) => !before.has(each))
  const body = spread(sources(node), sources)
  return node.outgoing.filter(({ to }) => to === node || body.has(to))
}

/** The numbers of a Loop Over Items' two outputs, which changed places in version 3. */
export function loopOutputs({ outputs = [] }: Node): { each: number; done: number } {
  const named = (name: string) => outputs.findIndex(({ displayName }) => displayName === name)
  return { each: Math.max(0, named('loop')), done: named('done') }
}
