import { setTo } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { awaitsResponder, callersOf, respondersOf, responseModeOf } from './responses.ts'

export const responseMode: Rule = {
  id: 'response-mode',
  severity: 'error',
  description:
    'A webhook whose responseMode is responseNode leads to a Respond to Webhook, and one that leads to such a node ' +
    'has that mode. n8n fails every call otherwise.',
  repair: 'Sets responseMode on a webhook that leads to a Respond to Webhook and has no mode of its own.',
  check(workflow, report) {
    const callers = workflow.once(callersOf).filter(({ disabled, spec }) => spec && !disabled)
    const waits = callers.filter((node) => node.kind === 'wait' && awaitsResponder(node))
    for (const node of callers) {
      const mode = responseModeOf(node)
      const place = within(node, 'parameters', ...(node.kind === 'ai.chatTrigger' ? ['options'] : []), 'responseMode')
      const responders = workflow.once(respondersOf).filter((each) => workflow.isUpstream(node, each))
      const later = waits.filter((wait) => workflow.isUpstream(node, wait))
      const own = responders.find((each) => !later.some((wait) => workflow.isUpstream(wait, each)))
      if (node.kind === 'formTrigger' && node.version > 2.1 && responders[0]) {
        report(
          responders[0],
          'A form cannot be answered by this node. Use a form node with the operation "completion".',
        )
      } else if (mode === 'responseNode' && !responders.some(({ disabled }) => !disabled)) {
        const advice = responders[0] ? `Enable ${quote(responders[0].name)}` : 'Add one'
        report(place, `No Respond to Webhook node follows to answer the call. ${advice}, or use the mode "lastNode".`)
      } else if (
        own &&
        node.kind !== 'wait' &&
        node.kind !== 'ai.chatTrigger' &&
        mode !== 'responseNode' &&
        mode !== 'streaming' &&
        !isComputed(mode)
      ) {
        const unset = node.data.parameters === node.parameters && node.parameters.responseMode === undefined
        const plain = unset && !own.disabled && node.parameters.responseData === undefined
        report(
          place,
          `${quote(own.name)} follows, so responseMode must be "responseNode". As it is, n8n fails every call.`,
          {
            fix: plain ? setTo(node.parameters, 'responseMode', 'responseNode') : undefined,
          },
        )
      }
    }
  },
}
