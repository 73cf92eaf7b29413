import { overrides } from '../../catalog/overrides.ts'
import { setTo } from '../fixes.ts'
import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'

export const overriddenParameter: Rule = {
  id: 'overridden-parameter',
  severity: 'error',
  description: "An AI node's own prompt or session key counts only when the node is set to use it.",
  repair: 'Sets promptType or sessionIdType where it was left out.',
  check({ nodes }, report) {
    for (const node of nodes) {
      for (const { name, by, automatic, manual, field } of node.kind.startsWith('ai.') ? overrides : []) {
        const given = node.parameters[name]
        if (isEmpty(given) || node.get(by) !== automatic || !node.view?.property(name)) continue
        if (typeof given !== 'string' || given.replace(/\s/g, '') === `={{$json.${field}}}`) continue
        report(
          within(node, 'parameters', name),
          `n8n ignores ${name} and reads the item's ${field}, unless ${by} is "${manual}". Set that, or remove it.`,
          { fix: node.parameters[by] === undefined ? setTo(node.parameters, by, manual) : undefined },
        )
      }
    }
  },
}
