import type { Analysis, Link } from '../analysis.ts'
import { setTo } from '../fixes.ts'
import { type Report, type Rule, within } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { isReversed } from './link-direction.ts'
import { hasPort } from './ports.ts'
import { relink } from './relink.ts'

function checkSource(workflow: Analysis, link: Link, report: Report): void {
  const { from, to, type } = link
  const [gives, other] = new Set(from.outputs?.map((port) => port.type))
  const tool = `${from.type}Tool`
  if (type === 'ai_tool' && workflow.catalog.node(tool, from.version)) {
    const onlyTool = from.incoming.length + from.outgoing.length === 0
    report(link, `${quote(from.name)} is no tool. Give it the type ${quote(tool)}.`, {
      fix: onlyTool ? { ...setTo(from.data, 'type', tool), claims: [from.data, 'type'] } : undefined,
    })
    return
  }
  // Under "error" or "false", links are meant for a further output, not for the first.
  const misspelt = gives !== 'main' || /^main$/i.test(type)
  const sure = gives && !other && misspelt && hasPort(to.inputs, gives)
  const advice = gives ? `It gives ${listed([gives, other].filter(Boolean))}.` : 'It has no output at all.'
  const numbered = gives === 'main' && !type.startsWith('ai_') ? ' Each output is one list under "main".' : ''
  report(link, `${quote(from.name)} has no ${type} output to link to ${quote(to.name)}. ${advice}${numbered}`, {
    fix: sure
      ? relink(
          workflow,
          link,
          gives === 'main' ? { type: gives } : { type: gives, output: 0, input: 0 },
          `Made the link ${gives}.`,
        )
      : undefined,
  })
}

export const linkKind: Rule = {
  id: 'link-kind',
  severity: 'error',
  description: 'A link is of a kind that its source gives: main for items, ai_memory for a memory, and so on.',
  repair: 'Uses the only kind that fits both nodes, or the tool variant of a node that serves only as a tool.',
  check(workflow, report) {
    for (const link of workflow.links) {
      const { from, type, data } = link
      if (hasPort(from.outputs, type) === false) {
        if (!isReversed(link)) checkSource(workflow, link, report)
      } else if (typeof data.type === 'string' && data.type !== type) {
        const sure = hasPort(from.outputs, type) && hasPort(link.to.inputs, type)
        report(within(link, 'type'), `The link stands under ${quote(type)}, so its type must be that too.`, {
          fix: sure ? setTo(data, 'type', type) : undefined,
        })
      }
    }
  },
}
