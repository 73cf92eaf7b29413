import type { Link } from '../analysis.ts'
import { setTo } from '../fixes.ts'
import { type Rule, within } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { isReversed } from './link-direction.ts'
import { giftOf, hasPort, portNames } from './ports.ts'

/** The switches that give a node a further input, by the kind of that input. */
const switches: Record<string, string> = { ai_outputParser: 'hasOutputParser', ai_reranker: 'useReranker' }

function whyNone({ to, type }: Link): string {
  if (type === 'main' && to.isTrigger) return 'A trigger starts a workflow, and nothing can lead to it.'
  if (type === 'main' && giftOf(to)) return `It is a sub-node: attach it to an agent or chain, as ${giftOf(to)}.`
  const kinds = [...new Set(to.inputs?.map((port) => port.type))]
  return kinds.length > 0 ? `As set, it takes ${listed(kinds)}.` : 'It takes no links.'
}

export const linkInput: Rule = {
  id: 'link-input',
  severity: 'error',
  description: 'A link arrives at an input that exists, and that takes this kind of link and this node.',
  repair: "Moves the link to a node's only input, or switches on the input for an attached output parser or reranker.",
  check(workflow, report) {
    for (const link of workflow.links) {
      const { from, to, input, type } = link
      const ports = to.inputs?.filter((port) => port.type === type)
      if (!ports || to.disabled || from.disabled || hasPort(from.outputs, type) === false || isReversed(link)) continue
      const port = ports[input]
      if (port && !port.filter) continue
      const name = quote(to.name)
      const toggle = switches[type] ?? ''
      if (ports.length === 0 && to.get(toggle) === false) {
        report(link, `${name} ignores ${quote(from.name)} until its ${toggle} is true.`, {
          fix:
            to.parameters[toggle] === undefined && to.data.parameters === to.parameters
              ? setTo(to.parameters, toggle, true, `Set ${toggle} on ${name}.`)
              : undefined,
        })
      } else if (ports.length === 0) report(link, `${name} has no ${type} input. ${whyNone(link)}`)
      else if (!port) {
        const more = to.get('numberInputs') ? ' Raise its numberInputs.' : ''
        report(within(link, 'index'), `${name} has no input ${input}, only ${listed(portNames(ports))}.${more}`, {
          fix: ports.length === 1 && type === 'main' ? setTo(link.data, 'index', 0) : undefined,
        })
      } else if (port.filter?.excludedNodes?.includes(from.type)) {
        report(link, `${name} does not work with a ${from.spec?.description.displayName}. Attach another kind.`)
      }
    }
  },
}
