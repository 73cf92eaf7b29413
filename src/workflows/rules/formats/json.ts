import { messageOf } from '../../../core/errors.ts'
import { splitExpression } from '../../script/parse.ts'
import type { Rule } from '../rule.ts'

/** These mend broken JSON, or take a JavaScript object, so a mistake may do no harm. */
const forgiving = (kind: string, validateType?: string) => kind === 'set' || validateType === 'object'

/**
 * A template with each `{{ }}` replaced by filler of the same length, so that positions hold. Undefined where one
 * stands neither in a string nor as a whole value, and so could supply commas or brackets.
 */
function skeletonOf(text: string): string | undefined {
  let result = ''
  let inString = false
  for (const { start, end } of splitExpression(text)) {
    const fixed = text.slice(result.length, start - 2)
    for (const [mark] of fixed.matchAll(/\\.|"/gs)) if (mark === '"') inString = !inString
    const [before = '', after = ''] = [fixed.trimEnd().at(-1), text.slice(end + 2, end + 200).trim()[0]]
    const isValue = before === ':' ? ',}"'.includes(after) : before === '[' && ',]'.includes(after)
    if (end === text.length || (!inString && !isValue)) return undefined
    result += fixed + '1'.repeat(end - start + 4)
  }
  return result + text.slice(result.length)
}

export const json: Rule = {
  id: 'json',
  severity: 'error',
  description: 'A parameter that takes JSON holds valid JSON, around any expressions in it.',
  check({ parameters }, report) {
    for (const value of parameters.ofType('json')) {
      const { node, property, value: given } = value
      // That tool fills in placeholders of its own.
      if (typeof given !== 'string' || given === property.default || node.kind === 'ai.toolHttpRequest') continue
      const shift = given[0] === '=' ? 1 : 0
      const text = skeletonOf(given.slice(shift))
      if (!text?.trim()) continue
      try {
        const parsed = JSON.parse(text)
        if (
          node.kind === 'set' &&
          value.key === 'jsonOutput' &&
          (typeof parsed !== 'object' || Array.isArray(parsed))
        ) {
          report(value, 'A Set node makes one item, so its JSON must be an object. Put this under a key.')
        }
      } catch (error) {
        const [, reason, position] = messageOf(error).match(/^(.*?)(?: in JSON at position (\d+).*|, .*)?$/s) ?? []
        const near = position ? ` before ${JSON.stringify(given.slice(Number(position) + shift).slice(0, 20))}` : ''
        report(value, `This is not valid JSON: ${reason}${near}.`, {
          severity: forgiving(node.kind, property.validateType) ? 'warning' : 'error',
          offset: position ? Number(position) + shift : undefined,
        })
      }
    }
  },
}
