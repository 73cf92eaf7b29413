import { isExpression } from '../../script/parse.ts'
import type { Rule } from '../rule.ts'
import { resolvesItself } from './flow.ts'

export const expressionNotAllowed: Rule = {
  id: 'expression-not-allowed',
  severity: 'error',
  description: 'An expression in a parameter that takes none, such as `operation`. n8n reads it as plain text.',
  check(workflow, report) {
    for (const value of workflow.parameters.texts) {
      const { property, value: text } = value
      if (!property?.noDataExpression || property.typeOptions?.editor || resolvesItself(value)) continue
      if (isExpression(text) && text.includes('{{') && !text.includes('$fromAI')) {
        report(value, `${value.key} takes no expression. Give a fixed value, and branch with a Switch for others.`)
      }
    }
  },
}
