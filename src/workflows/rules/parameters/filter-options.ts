import { isRecord } from '../../../core/values.ts'
import { type Rule, within } from '../rule.ts'

const fieldsOf = (value: unknown) => (isRecord(value) ? value : {})

export const filterOptions: Rule = {
  id: 'filter-options',
  severity: 'warning',
  description:
    "A node's ignoreCase and looseTypeValidation agree with the options inside its conditions. The editor copies " +
    'them there, and at run time n8n reads only the copy.',
  check({ parameters }, report) {
    for (const value of parameters.ofType('filter')) {
      const { looseTypeValidation, options } = value.node.parameters
      const { ignoreCase, looseTypeValidation: loose = looseTypeValidation } = fieldsOf(options)
      const { caseSensitive = true, typeValidation = 'strict' } = fieldsOf(fieldsOf(value.value).options)
      if (ignoreCase === true && caseSensitive === true) {
        report(within(value, 'options'), 'ignoreCase has no effect until caseSensitive is false here.')
      }
      if (loose === true && typeValidation === 'strict') {
        report(within(value, 'options'), 'looseTypeValidation has no effect until typeValidation is "loose" here.')
      }
    }
  },
}
