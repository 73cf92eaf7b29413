import { isRecord } from '../../../core/values.ts'
import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

const isBlank = (filter: unknown) => isEmpty(isRecord(filter) && 'conditions' in filter ? filter.conditions : filter)

export const emptyNode: Rule = {
  id: 'empty-node',
  severity: 'error',
  description:
    'An If, a Filter or a rule of a Switch has a condition, a Switch has a rule, a Merge a field to match on, ' +
    'and a Code node has code. n8n requires none of them.',
  check(workflow, report) {
    for (const node of [...workflow.ofKind('if'), ...workflow.ofKind('filter')]) {
      if (node.spec && node.outgoing.length > 0 && isBlank(node.parameters.conditions)) {
        report(
          within(node, 'parameters', 'conditions'),
          'There is no condition, so all items go the same way. Add one.',
        )
      }
    }
    for (const node of workflow.ofKind('switch')) {
      if (node.spec && node.outgoing.length > 0 && node.get('mode') === 'rules' && isEmpty(node.parameters.rules)) {
        report(within(node, 'parameters', 'rules'), 'There is no rule, so all items go the same way. Add one.')
      }
    }
    for (const value of workflow.parameters.ofType('filter')) {
      if (value.node.kind === 'switch' && isBlank(value.value)) {
        report(value, 'This rule has no condition, so it takes every item. Add one.')
      }
    }
    for (const node of workflow.ofKind('merge')) {
      if (node.get('fieldsToMatchString') !== '') continue
      const advice = 'Name it, or set combineBy to combineByPosition.'
      report(
        within(node, 'parameters', 'fieldsToMatchString'),
        `There is no field to match on, so the node fails. ${advice}`,
      )
    }
    for (const node of workflow.ofKind('code')) {
      const key = ['jsCode', 'pythonCode'].find((each) => node.get(each) === '')
      if (key) report(within(node, 'parameters', key), `There is no code, so the node fails. Set ${key}.`)
    }
  },
}
