import type { Analysis, Node } from '../analysis.ts'

const callable = new Set(['webhook', 'formTrigger', 'ai.chatTrigger', 'wait'])

/** The nodes that take an HTTP call, which a Respond to Webhook can answer. */
export const callersOf = ({ all }: Analysis): Node[] => all.filter(({ kind }) => callable.has(kind))

export const respondersOf = ({ all }: Analysis): Node[] => all.filter(({ kind }) => kind === 'respondToWebhook')

export function responseModeOf(node: Node): unknown {
  if (node.kind !== 'ai.chatTrigger') return node.get('responseMode')
  return (node.get('options') as { responseMode?: unknown } | undefined)?.responseMode
}

export const awaitsResponder = (node: Node): boolean => responseModeOf(node) === 'responseNode'
