import { isExpression, splitExpression } from '../../script/parse.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'

const variable = String.raw`\$(?:json[.[]|input\.|node[.[]|now\b|\(['"])`
const whole = new RegExp(`^=?\\s*${variable}`)
const inWrongBraces = new RegExp(String.raw`(?<!\{)\{\s*${variable}[^{}\n]*\}`)

/** The text with its expressions blanked, so that positions stay as they were. */
function literalPart(text: string): string {
  let literal = text
  for (const { start, end } of splitExpression(text)) {
    literal = literal.slice(0, start) + ' '.repeat(end - start) + literal.slice(end)
  }
  return literal
}

export const expressionBraces: Rule = {
  id: 'expression-braces',
  severity: 'error',
  description:
    "One of n8n's variables outside `{{ }}`, as in `=$json.id`, `{ $json.id }` or `${$json.id}`. It stays text.",
  check(workflow, report) {
    for (const value of workflow.parameters.texts) {
      const text = value.value
      if (!text.includes('$') || /^(js|codeNode)Editor$/.test(value.owner?.typeOptions?.editor ?? '')) continue
      if (!value.owner && /code|script/i.test(String(value.key))) continue
      const found = whole.exec(text) ?? (inWrongBraces.test(text) && inWrongBraces.exec(literalPart(text)))
      if (!found) continue
      const advice = isExpression(text) ? 'Put it in {{ }}.' : 'Put it in {{ }}, in a value that starts with "=".'
      report(value, `${quote(text.slice(found.index).split('\n')[0])} is not evaluated. ${advice}`, {
        offset: found.index,
      })
    }
  },
}
