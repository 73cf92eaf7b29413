import type { Rule } from '../rule.ts'
import { mender } from './mend.ts'
import { usesIn } from './uses.ts'

const values = new Set(['$json', '$input', '$now', '$today', '$node', '$binary', '$vars', '$workflow', '$execution'])

export const variableForm: Rule = {
  id: 'variable-form',
  severity: 'error',
  description: "One of n8n's values is called, as in `$now()`, or `$` is not, as in `$['Node']`.",
  repair: 'Drops empty parentheses.',
  check(workflow, report) {
    const mend = mender()
    const uses = usesIn(workflow, (read, { value }) =>
      read.variables.flatMap((node) => {
        const next = value.value[read.at(node.end)]
        const isWrong = node.name === '$' ? next === '[' || next === '.' : next === '(' && values.has(node.name)
        return isWrong ? { node, name: node.name } : []
      }),
    )
    for (const { script, use, offset, all } of uses) {
      if (use.name === '$' || use.name === '$node') {
        report(script.value, "A node is read as $('Name').item.json.", { offset })
        continue
      }
      const edits = all.map(({ use: { node }, read }) => {
        const start = read.at(node.end)
        return script.value.value.startsWith('()', start) ? { start, end: start + 2, text: '' } : undefined
      })
      const fix = mend(script, `Dropped the () after ${use.name}.`, edits)
      report(script.value, `${use.name} is a value, and cannot be called. Drop the parentheses.`, { offset, fix })
    }
  },
}
