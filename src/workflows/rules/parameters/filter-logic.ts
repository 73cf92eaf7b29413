import { isRecord } from '../../../core/values.ts'
import { isComputed } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

export const filterLogic: Rule = {
  id: 'filter-logic',
  severity: 'error',
  description: 'Conditions that ask one value to equal two others at once, or to differ from either, decide nothing.',
  check({ parameters }, report) {
    for (const value of parameters.ofType('filter')) {
      const { conditions, combinator } = isRecord(value.value) ? value.value : {}
      const isAll = combinator === 'and'
      if (!Array.isArray(conditions) || (!isAll && combinator !== 'or')) continue
      const seen = new Map<unknown, string>()
      for (const { operator, leftValue, rightValue } of conditions.filter(isRecord)) {
        if (Object(operator).operation !== (isAll ? 'equals' : 'notEquals')) continue
        if (!isComputed(leftValue) || isComputed(rightValue) || typeof rightValue === 'object') continue
        const right = String(rightValue).toLowerCase()
        if ((seen.get(leftValue) ?? right) !== right) {
          const outcome = isAll ? 'never holds. Combine them with "or"' : 'always holds. Combine them with "and"'
          report(within(value, 'combinator'), `One value is compared with two others, so this ${outcome}.`)
          break
        }
        seen.set(leftValue, right)
      }
    }
  },
}
