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

const lookUps = new Set<unknown>(['getAll', 'search', 'select', 'lookup', 'find', 'read'])

/** Whether a node looks something up in a service, and so gives no items when it finds nothing. */
export const searches = (node: Node): boolean =>
  lookUps.has(node.get('operation')) && node.spec?.description.credentials !== undefined
