import type { Rule } from '../rule.ts'
import { usesIn } from './uses.ts'

export const constantAssigned: Rule = {
  id: 'constant-assigned',
  severity: 'error',
  description: 'A `const` is given a new value. The code fails there.',
  check(workflow, report) {
    const uses = usesIn(workflow, (read) => read.constantsAssigned.map((node) => ({ node, name: node.name })))
    for (const { script, use, offset } of uses) {
      report(script.value, `${use.name} is a constant, so this fails. Declare it with let.`, { offset })
    }
  },
}
