import { running } from '../flow/running.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'

export const attachments: Rule = {
  id: 'attachments',
  severity: 'error',
  description: 'An AI node has each sub-node that it requires, such as a model, and no more of a kind than it can use.',
  check(workflow, report) {
    for (const node of workflow.nodes) {
      const counts = new Map<string, number>()
      for (const { type, displayName, required, maxConnections = Infinity } of node.inputs ?? []) {
        if (type === 'main') continue
        const input = counts.get(type) ?? 0
        counts.set(type, input + 1)
        const linked = node.attached
          .filter((link) => link.type === type && link.input === input)
          .map(({ from }) => from)
        const enabled = [...new Set(linked)].filter(({ disabled }) => !disabled).map(({ name }) => quote(name))
        const details = { severity: workflow.once(running).has(node) ? 'error' : 'warning' } as const
        if (required && enabled.length === 0) {
          const advice = linked[0] ? `Enable ${quote(linked[0].name)}.` : `Attach one (${type}).`
          report(node, `The node has no ${displayName ?? type}. ${advice}`, details)
        } else if (enabled.length > maxConnections) {
          report(
            node,
            `The node takes ${maxConnections} ${displayName ?? type}, but has ${listed(enabled)}. Remove one.`,
            details,
          )
        } else if (type === 'ai_outputParser' && enabled.length === 0 && node.parameters.hasOutputParser === true) {
          report(node, 'hasOutputParser is on, but no parser is attached, so the output is plain text.', {
            severity: 'warning',
          })
        }
      }
    }
  },
}
