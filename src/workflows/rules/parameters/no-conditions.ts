import { isRecord } from '../../catalog/description.ts'
import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

const isBlank = (filter: unknown) => isEmpty(isRecord(filter) && 'conditions' in filter ? filter.conditions : filter)

export const noConditions: Rule = {
  id: 'no-conditions',
  severity: 'error',
  description: 'An If or a Filter has a condition, and a Switch has a rule. Without one it decides nothing.',
  check({ nodes }, report) {
    for (const node of nodes) {
      if (!node.spec || node.outgoing.length === 0) continue
      if ((node.kind === 'if' || node.kind === 'filter') && isBlank(node.parameters.conditions)) {
        report(
          within(node, 'parameters', 'conditions'),
          'There is no condition, so all items go the same way. Add one.',
        )
      } else if (node.kind === 'switch' && node.get('mode') === 'rules' && isEmpty(node.parameters.rules)) {
        report(within(node, 'parameters', 'rules'), 'There is no rule, so all items go the same way. Add one.')
      }
    }
  },
}
