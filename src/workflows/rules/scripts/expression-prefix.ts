import { isExpression, parseExpression } from '../../script/parse.ts'
import { unknown } from '../../script/shape.ts'
import type { Rule } from '../rule.ts'
import { readOrMark, resolvesItself } from './flow.ts'

const nowhere = { place: 'expression', input: () => unknown, output: () => unknown } as const

/** Whether each pair of braces is n8n's. `{{name}}` may be another service's template, and is none. */
function areExpressions(text: string): boolean[] {
  return parseExpression(text).map((snippet) => {
    const reading = readOrMark(snippet, text, nowhere)
    return !!reading && reading.variables.length > 0 && reading.unknownVariables.length === 0
  })
}

export const expressionPrefix: Rule = {
  id: 'expression-prefix',
  severity: 'error',
  description: 'An expression in a value that does not start with `=`. n8n sends the braces on as they are.',
  repair: 'Puts `=` in front, where every pair of braces in the value is an expression.',
  check(workflow, report) {
    for (const value of workflow.parameters.texts) {
      const text = value.value
      if (!text.includes('{{') || isExpression(text) || resolvesItself(value) || value.property?.noDataExpression)
        continue
      // A workflow written out as JSON holds expressions of its own.
      if (/"=[^"]*\{\{/.test(text)) continue
      const found = areExpressions(text)
      if (!found.includes(true) && !/\{\{\s*\$(json\b|\(|node\b|input\b)/.test(text)) continue
      const mended = /^\s+=\{\{/.test(text) ? text.trimStart() : `=${text}`
      const fix = { message: 'Put "=" before the expression.', apply: () => value.set(mended) }
      report(value, 'n8n evaluates {{ }} only in a value that starts with "=". Put "=" in front.', {
        offset: text.indexOf('{{'),
        fix: found.includes(false) ? undefined : fix,
      })
    }
  },
}
