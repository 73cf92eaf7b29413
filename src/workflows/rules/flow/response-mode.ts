import type { Analysis, Node } from '../analysis.ts'
import { setTo } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import { type Report, type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { awaitsResponder, callersOf, respondersOf, responseModeOf } from './responses.ts'

/** A webhook or form that answers in another way fails if a Respond node follows, unless that answers a Wait. */
function checkUnused(workflow: Analysis, node: Node, responders: Node[], report: Report): void {
  const mode = responseModeOf(node)
  if (mode === 'streaming' || isComputed(mode)) return
  const waits = workflow.ofKind('wait').filter((wait) => awaitsResponder(wait) && workflow.isUpstream(node, wait))
  const own = responders.find((each) => !waits.some((wait) => workflow.isUpstream(wait, each)))
  if (!own) return
  const { parameters, data } = node
  const unset = data.parameters === parameters && (parameters.responseMode ?? parameters.responseData) === undefined
  const message = `${quote(own.name)} follows, so responseMode must be "responseNode". As it is, n8n fails every call.`
  report(within(node, 'parameters', 'responseMode'), message, {
    fix: unset && !own.disabled ? setTo(parameters, 'responseMode', 'responseNode') : undefined,
  })
}

export const responseMode: Rule = {
  id: 'response-mode',
  severity: 'error',
  description:
    'A webhook whose responseMode is responseNode leads to a Respond to Webhook, and one that leads to such a node ' +
    'has that mode. n8n fails every call otherwise.',
  repair: 'Sets responseMode on a webhook that leads to a Respond to Webhook and has no mode of its own.',
  check(workflow, report) {
    for (const node of workflow.once(callersOf)) {
      if (!node.spec || node.disabled) continue
      const responders = workflow.once(respondersOf).filter((each) => workflow.isUpstream(node, each))
      const [first] = responders
      if (first && node.kind === 'formTrigger' && node.version > 2.1) {
        report(first, 'A form cannot be answered by this node. Use a form node with the operation "completion".')
      } else if (!awaitsResponder(node)) {
        if (node.kind === 'webhook' || node.kind === 'formTrigger') checkUnused(workflow, node, responders, report)
      } else if (responders.every(({ disabled }) => disabled)) {
        const place = within(node, 'parameters', ...(node.kind === 'ai.chatTrigger' ? ['options'] : []), 'responseMode')
        const advice = first ? `Enable ${quote(first.name)}` : 'Add one'
        report(place, `No Respond to Webhook node follows to answer the call. ${advice}, or use the mode "lastNode".`)
      }
    }
  },
}
