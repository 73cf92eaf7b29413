import { isExpression, parseExpression, type Snippet, splitExpression } from '../../script/parse.ts'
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

/** The text as an expression, if there is one way to read it. */
function braced(text: string, found: RegExpExecArray): string | undefined {
  // An "=" in front would also switch on braces that were text until now.
  if (!isExpression(text) && text.includes('{{')) return undefined
  const spaced = (inner: string) => (/^\s/.test(inner) ? `{{${inner}}}` : `{{ ${inner} }}`)
  const end = found.index + found[0].length
  const isTemplate = text[found.index - 1] === '$'
  const inner = found[0].slice(1, -1)
  const mended = found[0].startsWith('{')
    ? text.slice(0, found.index - Number(isTemplate)) + (isTemplate ? spaced(inner) : `{{${inner}}}`) + text.slice(end)
    : spaced(text.replace(/^=/, ''))
  // Without braces, only a plain path shows where it ends: `$json.a - $json.b` may be a sum or a text.
  const isClear = ({ tree }: Snippet) => tree && (found[0].startsWith('{') || /^(Member|Call|Chain)/.test(tree.type))
  if (text[end] === '}' || !parseExpression(mended).every(isClear)) return undefined
  return isExpression(mended) ? mended : `=${mended}`
}

export const expressionBraces: Rule = {
  id: 'expression-braces',
  severity: 'error',
  description:
    "One of n8n's variables outside `{{ }}`, as in `=$json.id`, `{ $json.id }` or `${$json.id}`. It stays text.",
  repair: 'Puts it in `{{ }}`, where it stands in other braces or is the whole value.',
  check(workflow, report) {
    for (const value of workflow.parameters.texts) {
      const text = value.value
      if (!text.includes('$') || /^(js|codeNode)Editor$/.test(value.owner?.typeOptions?.editor ?? '')) continue
      if (!value.owner && /code|script/i.test(String(value.key))) continue
      const found = whole.exec(text) ?? (inWrongBraces.test(text) && inWrongBraces.exec(literalPart(text)))
      if (!found) continue
      const mended = value.owner && !value.owner.noDataExpression && braced(text, found)
      const advice = isExpression(text) ? 'Put it in {{ }}.' : 'Put it in {{ }}, in a value that starts with "=".'
      report(value, `${quote(text.slice(found.index).split('\n')[0])} is not evaluated. ${advice}`, {
        offset: found.index,
        fix: mended ? { message: 'Put the expression in {{ }}.', apply: () => value.set(mended) } : undefined,
      })
    }
  },
}
