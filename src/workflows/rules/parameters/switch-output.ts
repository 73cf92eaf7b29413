import { mainPorts } from '../links/ports.ts'
import { isComputed, literalIn } from '../literal.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

export const switchOutput: Rule = {
  id: 'switch-output',
  severity: 'error',
  description: 'A Switch sends items only to outputs that it has.',
  check({ parameters }, report) {
    for (const value of [...parameters.ofType('options'), ...parameters.ofType('number')]) {
      const { node, key, value: given } = value
      if (node.kind !== 'switch' || (key !== 'fallbackOutput' && key !== 'output') || isComputed(given)) continue
      const words = key === 'output' ? [] : node.version >= 3 ? ['extra', 'none'] : [-1]
      const count = mainPorts(node.outputs)?.length ?? Infinity
      const output = literalIn(given) ?? given
      if (words.includes(output as never) || (typeof output === 'number' && output >= 0 && output < count)) continue
      const others = words.map((word) => `, or ${quote(word)}`).join('')
      report(value, `There is no output ${quote(given)}. Use a number below ${count}${others}.`)
    }
  },
}
