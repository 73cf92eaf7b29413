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
  repair: "Moves the link to a node's last output, if that alone is unused.",
  check(workflow, report) {
    for (const link of workflow.links) {
      const { from, to, output, type } = link
      const ports = output > 0 ? from.outputs?.filter((port) => port.type === type) : undefined
      if (!ports?.length || output < ports.length) continue
      const last = ports.length - 1
      const taken = new Set([...from.outgoing, ...from.attachedTo].map((other) => other.output))
      const onlyFree = taken.size === ports.length && ports.every((_, at) => taken.has(at) !== (at === last))
      // A Switch may lack a rule, and a handler of failures may be waiting for an error output.
      const handles = last === 0 && (to.kind === 'stopAndError' || /error|fail/i.test(to.name))
      const sure = onlyFree && from.kind !== 'switch' && !handles
      const message = `There is no output ${output}, only ${listed(portNames(ports))}, so nothing reaches ${quote(to.name)}.`
      report(link, message + (type === 'main' ? advice(from, output === ports.length) : ''), {
        fix: sure
          ? relink(workflow, link, { output: last }, `Moved the link to ${quote(to.name)} to output ${last}.`)
          : undefined,
      })
    }
  },
}
