import type { Node } from '../analysis.ts'
import { fixedText } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'

export const webhookPath: Rule = {
  id: 'webhook-path',
  severity: 'error',
  description: "A webhook's path is only a path, and no two webhooks share a path and a method.",
  check(workflow, report) {
    const taken = new Map<string, Node>()
    for (const node of workflow.ofKind('webhook')) {
      const path = fixedText(node.get('path'))
        ?.trim()
        .replace(/^\/|\/$/g, '')
      if (!path) continue
      const place = within(node, 'parameters', 'path')
      if (/:\/\/|[?#]/.test(path))
        report(place, 'Give only the part of the address after /webhook/, with no host or query.')
      else if (/\{\w+}/.test(path))
        report(place, 'n8n takes braces in a path literally. Write a variable part as :name.')
      else if (/\s/.test(path))
        report(place, 'A space in a path is easily lost. Use a hyphen.', { severity: 'warning' })
      // A path with a variable part is served under the node's own id.
      if (/(^|\/):/.test(path)) continue
      for (const method of [node.get('httpMethod')].flat().filter((each) => typeof each === 'string')) {
        const rival = taken.get(`${method} ${path}`)
        if (rival) report(place, `${quote(rival.name)} already takes ${method} on this path. Change one of them.`)
        else taken.set(`${method} ${path}`, node)
      }
    }
  },
}
