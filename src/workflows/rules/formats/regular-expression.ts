import { messageOf } from '../../../core/errors.ts'
import { isRecord } from '../../../core/values.ts'
import { fixedText } from '../literal.ts'
import type { Rule } from '../rule.ts'
import type { Value } from '../values.ts'

function isPattern({ key, holder }: Value): boolean {
  if (key !== 'rightValue' && key !== 'value2') return key === 'searchRegex'
  const { operation } = isRecord(holder.operator) ? holder.operator : holder
  return operation === 'regex' || operation === 'notRegex'
}

export const regularExpression: Rule = {
  id: 'regular-expression',
  severity: 'error',
  description: 'A regular expression in a condition or a Rename Keys node is valid JavaScript.',
  check({ parameters }, report) {
    for (const text of parameters.texts) {
      const written = isPattern(text) && fixedText(text.value)
      if (!written) continue
      const [, source = written, flags] = written.match(/^\/(.*)\/([gimusy]*)$/) ?? []
      try {
        new RegExp(source, flags)
      } catch (error) {
        const advice = /^\(\?[a-z]+\)/.test(source) ? ' Write flags as in /pattern/i.' : ''
        report(text, `This is not a valid regular expression: ${messageOf(error).split(': ').at(-1)}.${advice}`)
      }
    }
  },
}
