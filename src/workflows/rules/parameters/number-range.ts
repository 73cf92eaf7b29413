import { literalIn } from '../literal.ts'
import type { Rule } from '../rule.ts'

/** The limits that n8n or the protocol itself enforces. */
const strict = /^(triggerAt\w+|hour|minute|dayOfMonth|responseCode|customCode|batchSize|output)$/

export const numberRange: Rule = {
  id: 'number-range',
  severity: 'error',
  description:
    "A number is within its parameter's limits. Over a limit that only the editor enforces, it is a warning.",
  check({ parameters }, report) {
    for (const value of parameters.ofType('number')) {
      const { minValue = -Infinity, maxValue = Infinity } = value.property.typeOptions ?? {}
      const given = literalIn(value.value) ?? value.value
      if (typeof given !== 'number' || given === value.property.default) continue
      // The rule on schedules knows these better.
      if (value.node.kind === 'scheduleTrigger' && value.property.name.endsWith('Interval')) continue
      if (given < minValue) report(value, `${value.key} must be at least ${minValue}, not ${given}.`)
      else if (given > maxValue) {
        report(value, `${value.key} must be at most ${maxValue}, not ${given}.`, {
          severity: strict.test(value.property.name) ? 'error' : 'warning',
        })
      }
    }
  },
}
