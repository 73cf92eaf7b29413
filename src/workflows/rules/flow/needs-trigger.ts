import type { Node } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { callersOf, responseModeOf } from './responses.ts'
import { running } from './running.ts'

/** By the kind of node: what must come before it, and how to say so. */
const needs = new Map<string, [(trigger: Node) => boolean, string]>([
  ['respondToWebhook', [() => true, 'a webhook whose responseMode is "responseNode"']],
  ['form', [({ kind }) => kind === 'formTrigger', 'a form trigger']],
  [
    'ai.chat',
    [
      (trigger) => responseModeOf(trigger) === 'responseNodes',
      'a chat trigger whose options.responseMode is "responseNodes"',
    ],
  ],
])

export const needsTrigger: Rule = {
  id: 'needs-trigger',
  severity: 'error',
  description: 'A node that answers a webhook, a form or a chat comes after that trigger, and a form ends only once.',
  check(workflow, report) {
    for (const node of workflow.nodes) {
      const [fits, wanted] = needs.get(node.kind) ?? []
      if (!fits || !workflow.once(running).has(node)) continue
      if (!workflow.once(callersOf).some((trigger) => fits(trigger) && workflow.isUpstream(trigger, node))) {
        report(node, `There is no one to answer: this node must come after ${wanted}.`, {
          // The first version does nothing where later ones fail.
          severity: node.kind === 'respondToWebhook' && node.version === 1 ? 'warning' : 'error',
        })
      }
      if (node.kind !== 'form' || node.get('operation') !== 'completion') continue
      const page = workflow.ofKind('form').find((other) => workflow.isUpstream(node, other))
      if (page)
        report(node, `This ends the form, so ${quote(page.name)} cannot follow it. Make it a page, or move it last.`)
    }
  },
}
