import { walk } from '../../script/walk.ts'
import type { Rule } from '../rule.ts'
import { flowOf } from './flow.ts'

const expression = /\{\{\s*\$(json\b|\(|node\b|input\b|now\b)/
const mayBeMeant = /['"`]=.{0,200}\{\{|\$evaluateExpression|(replace(All)?|includes|split|indexOf)\(\s*['"`/]\\?\{/

export const codeBraces: Rule = {
  id: 'code-braces',
  severity: 'error',
  description:
    'An expression inside a string in Code. n8n does not evaluate it there, so the braces end up in the data. It is a warning where the code may be filling in or writing a template.',
  check(workflow, report) {
    for (const { value, kind, read } of flowOf(workflow).scripts) {
      const tree = kind === 'code' && expression.test(value.value) && read[0]?.tree
      if (!tree) continue
      let offset: number | undefined
      walk(tree, ({ type, start, end }) => {
        if ((type === 'Literal' || type === 'TemplateElement') && expression.test(value.value.slice(start, end)))
          offset ??= start
      })
      if (offset === undefined) continue
      const severity = mayBeMeant.test(value.value) ? 'warning' : 'error'
      report(value, 'Code does not evaluate {{ }}. Use ${…} in a template literal.', { offset, severity })
    }
  },
}
