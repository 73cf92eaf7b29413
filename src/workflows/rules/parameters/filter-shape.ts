import { isRecord } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { isComputed, isEmpty } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import { type Rule, within } from '../rule.ts'
import { quote, respelt } from '../suggest.ts'
import { comparisonsOf } from './filters.ts'
import { checkKeys } from './keys.ts'

const form = '{ combinator: "and", conditions: [{ leftValue, operator: { type, operation }, rightValue }] }'
const isCondition = (value: unknown) => isRecord(value) && 'operator' in value

export const filterShape: Rule = {
  id: 'filter-shape',
  severity: 'error',
  description:
    'The conditions of an If, a Filter or a Switch have the form that n8n reads. In any other, every item passes, ' +
    'or none does.',
  repair: 'Adds the missing level around a single condition, and corrects letter case.',
  check(workflow, report) {
    for (const value of workflow.parameters.ofType('filter')) {
      const { holder, key, value: given } = value
      if (isEmpty(given) || isComputed(given)) continue
      if (!isRecord(given) || !('conditions' in given)) {
        const [only, other] = [given].flat()
        const wrapped = { combinator: 'and', conditions: [only] }
        report(
          value,
          `n8n finds no conditions here, so every item passes.${versionAdvice(value.node, workflow.catalog) || ` Write ${form}.`}`,
          {
            fix:
              isCondition(only) && !other
                ? setTo(holder, key, wrapped, 'Put the condition in a list under "conditions".')
                : undefined,
          },
        )
        continue
      }
      const { conditions, combinator } = given
      if (!Array.isArray(conditions) || !conditions.every(isRecord)) {
        report(within(value, 'conditions'), `conditions must be a list of objects: ${form}.`, {
          fix: isCondition(conditions)
            ? setTo(given, 'conditions', [conditions], 'Made conditions a list.')
            : undefined,
        })
      }
      checkKeys(value, given, ['conditions', 'combinator', 'options'], report)
      if (isEmpty(combinator) || combinator === 'and' || combinator === 'or' || isComputed(combinator)) continue
      const meant = typeof combinator === 'string' && respelt(combinator, ['and', 'or'])
      report(
        within(value, 'combinator'),
        `combinator must be "and" or "or". With ${quote(combinator)} no item passes.`,
        {
          fix: meant ? setTo(given, 'combinator', meant) : undefined,
        },
      )
    }
    for (const { place, given } of workflow.once(comparisonsOf)) {
      checkKeys(place, given, ['leftValue', 'operator', 'rightValue'], report)
    }
  },
}
