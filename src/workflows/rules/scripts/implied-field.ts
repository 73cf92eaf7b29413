import type { Node } from '../analysis.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf } from './flow.ts'

/** Settings that make a node read a field of its input with no expression to show it. */
const implied = [
  {
    parameter: 'promptType',
    value: 'auto',
    field: 'chatInput',
    advice: 'Set promptType to define, and give the text.',
  },
  {
    parameter: 'sessionIdType',
    value: 'fromInput',
    field: 'sessionId',
    advice: 'Set sessionIdType to customKey, and give sessionKey.',
  },
]

export const impliedField: Rule = {
  id: 'implied-field',
  severity: 'error',
  description:
    "An agent, chain or memory takes `chatInput` or `sessionId` from a chat's item, and its input has no such field.",
  check(workflow, report) {
    // A memory also looks for the session in the item of the chat's trigger.
    const hasChat = workflow.nodes.some(({ kind }) => /^ai\.(manualC|c)hatTrigger$/.test(kind))
    const isFed = (node: Node) => workflow.hostsOf(node).every(({ incoming }) => incoming.length > 0)
    for (const node of workflow.nodes) {
      if (!node.kind.startsWith('ai.')) continue
      for (const { parameter, value, field, advice } of implied) {
        if (node.get(parameter) !== value || (field === 'sessionId' && hasChat) || !isFed(node)) continue
        const { complete, fields, source } = flowOf(workflow).input(node)
        if (!complete || fields?.has(field)) continue
        const message = `This reads ${field}, which the items from ${quote(source)} do not have. ${advice}`
        report(within(node, 'parameters', parameter), message, { severity: complete === 'sure' ? 'error' : 'warning' })
      }
    }
  },
}
