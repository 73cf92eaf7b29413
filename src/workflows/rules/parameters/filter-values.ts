import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { aType, convertsTo, isComputed, isEmpty, literalIn } from '../literal.ts'
import { type Report, type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { type Comparison, comparisonsOf, isUnary, operations } from './filters.ts'

const typeOf = (value: unknown) => (Array.isArray(value) ? 'array' : typeof value)

function isAccepted(value: unknown, type: string, strict: boolean): boolean {
  if (value === undefined || value === null || isComputed(value) || type === 'any') return true
  // From its third version on, a filter reads empty text as no number at all.
  if (type === 'number' && value === '') return true
  return strict && type !== 'dateTime' ? typeOf(value) === type : type === 'boolean' || convertsTo(type, value)
}

function checkRight({ place, given, strict }: Comparison, operator: Record<string, unknown>, report: Report): void {
  const { rightValue } = given
  const { operation, singleValue } = operator
  const type = String(operator.rightType ?? operator.type)
  if (!isUnary(operation) && (rightValue === undefined || (rightValue === '' && type === 'number'))) {
    report(within(place, 'rightValue'), `${operation} needs a rightValue to compare with.`, {
      severity: type === 'string' ? 'warning' : 'error',
    })
  } else if (singleValue || isAccepted(rightValue, type, strict)) return
  else if (isUnary(operation)) {
    report(
      within(place, 'operator'),
      `${operation} takes one value. Without singleValue: true, n8n fails on rightValue.`,
      {
        fix: setTo(operator, 'singleValue', true),
      },
    )
  } else if (type === 'array') {
    const rightType = String(operation).startsWith('length') ? 'number' : 'any'
    report(within(place, 'operator'), `Without rightType: "${rightType}", n8n wants a list as rightValue and fails.`, {
      fix: setTo(operator, 'rightType', rightType),
    })
  } else {
    const meant = literalIn(rightValue)
    const advice = typeof meant === type ? 'Take it out of quotes.' : "Change the value, or the operator's type."
    report(
      within(place, 'rightValue'),
      `n8n fails on ${quote(rightValue)}, as it compares ${aType(type)} here. ${advice}`,
      {
        fix: typeof meant === type ? setTo(given, 'rightValue', meant) : undefined,
      },
    )
  }
}

export const filterValues: Rule = {
  id: 'filter-values',
  severity: 'error',
  description:
    'A condition has the values that its operator compares, of the right type. One that reads nothing from the item, ' +
    'and so always comes out the same, draws a warning.',
  repair: "Takes a number or a boolean out of quotes, and adds the operator's singleValue or rightType.",
  check(workflow, report) {
    for (const comparison of workflow.once(comparisonsOf)) {
      const { place, given, strict } = comparison
      const { operator, leftValue, rightValue } = given
      if (!isRecord(operator) || !operations.get(operator.type as string)?.includes(operator.operation as string))
        continue
      checkRight(comparison, operator, report)
      const left = within(place, 'leftValue')
      const advice = 'To read a field, write "={{ $json.name }}".'
      if (!isAccepted(leftValue, String(operator.type), strict)) {
        report(left, `n8n fails on ${quote(leftValue)}, as it compares ${aType(String(operator.type))} here. ${advice}`)
      } else if (!isComputed(leftValue) && (isUnary(operator.operation) || !isComputed(rightValue))) {
        const what = isEmpty(leftValue) ? 'empty' : `the fixed value ${quote(leftValue)}`
        report(left, `leftValue is ${what}, so the condition always comes out the same. ${advice}`, {
          severity: 'warning',
        })
      }
    }
  },
}
