import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { isRequest } from './fields.ts'
import { usesIn } from './uses.ts'

export const webhookBody: Rule = {
  id: 'webhook-body',
  severity: 'warning',
  description:
    "A request's `body` is read from a webhook that takes only GET, which is the default. Such requests have no body.",
  check(workflow, report) {
    const bodiless = workflow.ofKind('webhook').filter((node) => node.get('httpMethod') === 'GET')
    if (bodiless.length === 0) return
    const uses = usesIn(workflow, ({ members }) =>
      members.some(({ name }) => name === 'query')
        ? []
        : members.filter(({ name, on }) => name === 'body' && isRequest(workflow, on)),
    )
    for (const { name } of bodiless) {
      const first = uses.find(({ use }) => use.on.source === name)
      const message = `${quote(name)} takes only GET, which has no body. Set its httpMethod to POST, or read query.`
      if (first) report(first.script.value, message, { offset: first.offset })
    }
  },
}
