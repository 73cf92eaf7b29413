import { fixedText } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

export const customFormat: Rule = {
  id: 'custom-format',
  severity: 'error',
  description:
    "From version 2, a Date & Time node's own format is in Luxon's tokens, where YYYY prints as those letters.",
  check(workflow, report) {
    for (const node of workflow.ofKind('dateTime')) {
      const format = fixedText(node.get('customFormat'))
      if (format?.replace(/'[^']*'/g, '').includes('YY')) {
        report(
          within(node, 'parameters', 'customFormat'),
          'Write the year as yyyy and the day as dd. n8n prints YYYY as it stands.',
        )
      }
    }
  },
}
