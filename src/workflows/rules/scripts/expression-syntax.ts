import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf } from './flow.ts'

const count = (text: string, mark: string) => text.split(mark).length

export const expressionSyntax: Rule = {
  id: 'expression-syntax',
  severity: 'error',
  description: 'What stands between `{{` and `}}` is not one JavaScript expression. The node fails.',
  check(workflow, report) {
    for (const { value, kind, snippets } of flowOf(workflow).scripts) {
      if (kind !== 'expression') continue
      for (const { start, end, tree, error } of snippets) {
        if (tree?.type === 'AssignmentExpression' && tree.left.type === 'MemberExpression') {
          report(value, 'A single "=" assigns. To compare, write "===".', { offset: start, severity: 'warning' })
        }
        if (!error) continue
        const source = value.value.slice(start, end)
        let advice = ''
        if (source.includes('{{')) advice = ' Expressions do not nest: join the parts with + or a template literal.'
        else if (end === value.value.length) advice = ' It has no closing }}.'
        else if (count(source, '{') > count(source, '}')) advice = ' The first }} ends it: write "} }" inside.'
        report(value, `${error.message} in the expression ${quote(source.trim())}.${advice}`, { offset: error.at })
      }
    }
  },
}
