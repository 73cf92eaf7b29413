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
    const mayBring = (field: string) =>
      hasChat ||
      workflow.ofKind('executeWorkflowTrigger').length > 0 ||
      workflow.parameters.texts.some(({ node, value }) => node.kind !== 'stickyNote' && value.includes(field))
    const isFed = (node: Node) => workflow.hostsOf(node).every(({ incoming }) => incoming.length > 0)
    for (const node of workflow.nodes) {
      if (!node.kind.startsWith('ai.')) continue
      for (const { parameter, value, field, advice } of implied) {
        if (node.get(parameter) !== value || (field === 'sessionId' && hasChat) || !isFed(node)) continue
        const { complete, fields, source } = flowOf(workflow).input(node)
        if (fields?.has(field) || (!complete && mayBring(field))) continue
        // No app's items have a chatInput, though some have a sessionId.
        const isSure = complete === 'sure' || (complete && field === 'chatInput' && !mayBring(field))
        const lack = complete ? `the items from ${quote(source)} do not have` : 'nothing in this workflow sets'
        report(within(node, 'parameters', parameter), `This reads ${field}, which ${lack}. ${advice}`, {
          severity: isSure ? 'error' : 'warning',
        })
      }
    }
  },
}
