import { type Analysis, type Node, spread } from '../analysis.ts'

export const nextOf = ({ outgoing }: Node): Node[] => outgoing.map(({ to }) => to)
export const previousOf = ({ incoming }: Node): Node[] => incoming.map(({ from }) => from)

/** The nodes that a trigger leads to, with their sub-nodes. Without a trigger, all are taken to be meant to run. */
export function running({ all }: Analysis): Set<Node> {
  const triggers = all.filter(({ isTrigger }) => isTrigger)
  return spread(triggers.length > 0 ? triggers : all, (node) => [
    ...nextOf(node),
    ...node.attached.map(({ from }) => from),
  ])
}
