import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { isComputed, isEmpty } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import { type Place, type Report, type Rule, within } from '../rule.ts'
import { quote, respelt } from '../suggest.ts'
import { comparisonsOf } from './filters.ts'
import { checkKeys } from './keys.ts'

const form = '{ combinator: "and", conditions: [{ leftValue, operator: { type, operation }, rightValue }] }'

function checkCombinator(place: Place, given: Record<string, unknown>, report: Report): void {
  const { combinator } = given
  if (combinator === 'and' || combinator === 'or' || isComputed(combinator)) return
  const at = within(place, 'combinator')
  if (combinator === undefined) {
    report(at, 'Set combinator to "and" or "or". Without it, older n8n releases pass every item.', {
      severity: 'warning',
    })
    return
  }
  const meant = typeof combinator === 'string' && respelt(combinator, ['and', 'or'])
  report(at, `combinator must be "and" or "or". With ${quote(combinator)} no item passes.`, {
    fix: meant ? setTo(given, 'combinator', meant) : undefined,
  })
}

export const filterShape: Rule = {
  id: 'filter-shape',
  severity: 'error',
  description:
    'The conditions of an If, a Filter or a Switch have the form that n8n reads. In any other, every item passes, ' +
    'or none does.',
  repair: 'Puts a single condition in a list, and corrects letter case.',
  check(workflow, report) {
    for (const value of workflow.parameters.ofType('filter')) {
      const given = value.value
      if (isEmpty(given) || isComputed(given)) continue
      if (!isRecord(given) || !('conditions' in given)) {
        const advice = versionAdvice(value.node, workflow.catalog) || ` Write ${form}.`
        report(value, `n8n finds no conditions here, so every item passes.${advice}`)
        continue
      }
      const { conditions } = given
      if (!Array.isArray(conditions) || !conditions.every(isRecord)) {
        const single = isRecord(conditions) && 'operator' in conditions
        report(within(value, 'conditions'), `conditions must be a list of objects: ${form}.`, {
          fix: single ? setTo(given, 'conditions', [conditions], 'Made conditions a list.') : undefined,
        })
      }
      if (checkKeys(value, given, ['conditions', 'combinator', 'options'], report))
        checkCombinator(value, given, report)
    }
    for (const { place, given } of workflow.once(comparisonsOf)) {
      checkKeys(place, given, ['leftValue', 'operator', 'rightValue'], report)
    }
  },
}
