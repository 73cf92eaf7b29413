import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { listed, quote, respelt } from '../suggest.ts'
import { comparisonsOf, operations } from './filters.ts'

export const filterOperator: Rule = {
  id: 'filter-operator',
  severity: 'error',
  description: "A condition's operator is one that n8n has for that type. With any other, it is always false.",
  repair: 'Corrects letter case and separators.',
  check(workflow, report) {
    for (const { place, given } of workflow.once(comparisonsOf)) {
      const { operator } = given
      if (!isRecord(operator)) {
        report(
          within(place, 'operator'),
          'The operator must be an object, such as { type: "string", operation: "equals" }.',
        )
        continue
      }
      const ofType = operations.get(operator.type as string)
      const [key, choices] = ofType ? ['operation', ofType] : ['type', [...operations.keys()]]
      const written = operator[key]
      if (choices.includes(written as string) || isComputed(written)) continue
      const meant = typeof written === 'string' && respelt(written, choices)
      const problem = `${ofType ? `A ${operator.type} has no operation` : 'There is no type'} ${quote(written)}`
      report(
        within(place, 'operator', key),
        `${problem}, so the condition is never true. Use ${meant ? quote(meant) : `one of ${listed(choices, 14)}`}.`,
        {
          fix: meant ? setTo(operator, key, meant) : undefined,
        },
      )
    }
  },
}
