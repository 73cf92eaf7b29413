import type { Node } from '../analysis.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { portNames } from './ports.ts'
import { relink } from './relink.ts'

function advice({ kind, data }: Node, isNext: boolean): string {
  if (kind === 'switch') return ' Add a rule, or set options.fallbackOutput to "extra".'
  return isNext && data.onError !== 'continueErrorOutput'
    ? ' For an error output, set onError to "continueErrorOutput".'
    : ''
}

export const linkOutput: Rule = {
  id: 'link-output',
  severity: 'error',
  description: 'A link leaves from an output that exists. What hangs on any other never runs.',
  repair: "Moves the link to a node's only output, if nothing is linked to that.",
  check(workflow, report) {
    for (const link of workflow.links) {
      const { from, to, output, type } = link
      const ports = output > 0 ? from.outputs?.filter((port) => port.type === type) : undefined
      if (!ports?.length || output < ports.length) continue
      const siblings = [...from.outgoing, ...from.attachedTo]
      const sure = ports.length === 1 && from.kind !== 'switch' && siblings.every((other) => other.output === output)
      const message = `There is no output ${output}, only ${listed(portNames(ports))}, so nothing reaches ${quote(to.name)}.`
      report(link, message + (type === 'main' ? advice(from, output === ports.length) : ''), {
        fix: sure
          ? relink(workflow, link, { output: 0 }, `Moved the link to ${quote(to.name)} to output 0.`)
          : undefined,
      })
    }
  },
}
