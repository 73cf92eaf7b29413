import { parseExpression, type Snippet } from '../../script/parse.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf } from './flow.ts'

const count = (text: string, mark: string) => text.split(mark).length

/** The text without a slip of the keyboard, if all of it parses then. */
function withoutSlip(text: string, { start, end, error }: Snippet): string | undefined {
  const at = error?.at ?? start
  const source = text.slice(start, end)
  const lacksBrace = text[at] === '}' && (end === text.length || text.slice(at, end).includes('{{'))
  const straight = source.replace(/[‘’]/g, "'").replace(/[“”]/g, '"')
  const mended = lacksBrace
    ? `${text.slice(0, at)}}${text.slice(at)}`
    : text.slice(0, start) + straight + text.slice(end)
  // Beside straight quotes, a curly one may be meant.
  if (!lacksBrace && /['"`]/.test(source)) return undefined
  return parseExpression(mended).every(({ tree }) => tree) ? mended : undefined
}

export const expressionSyntax: Rule = {
  id: 'expression-syntax',
  severity: 'error',
  description: 'What stands between `{{` and `}}` is not one JavaScript expression. The node fails.',
  repair: 'Adds the second `}` of an ending, and straightens curly quotes, if the value parses then.',
  check(workflow, report) {
    for (const { value, kind, snippets } of flowOf(workflow).scripts) {
      if (kind !== 'expression') continue
      for (const snippet of snippets) {
        const { start, end, tree, error } = snippet
        if (tree?.type === 'AssignmentExpression' && tree.left.type === 'MemberExpression') {
          report(value, 'A single "=" assigns. To compare, write "===".', { offset: start, severity: 'warning' })
        }
        if (!error) continue
        const source = value.value.slice(start, end)
        let advice = ''
        if (source.includes('{{')) advice = ' Expressions do not nest: join the parts with + or a template literal.'
        else if (end === value.value.length) advice = ' It has no closing }}.'
        else if (count(source, '{') > count(source, '}')) advice = ' The first }} ends it: write "} }" inside.'
        const mended = withoutSlip(value.value, snippet)
        const fix = mended ? { message: `Wrote it as ${quote(mended)}.`, apply: () => value.set(mended) } : undefined
        report(value, `${error.message} in the expression ${quote(source.trim())}.${advice}`, { offset: error.at, fix })
      }
    }
  },
}
