import { textOf } from '../../script/references.ts'
import { walk } from '../../script/walk.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { flowOf } from './flow.ts'

const isFromAi = ({ name }: { name: string }) => /^\$fromai$/i.test(name)

export const fromAi: Rule = {
  id: 'from-ai',
  severity: 'error',
  description: '`$fromAI()` has a key and a type that n8n takes. If not, the agent that uses the tool fails.',
  check(workflow, report) {
    for (const { value, read } of flowOf(workflow).scripts) {
      for (const { tree, at } of read.filter(({ variables }) => variables.some(isFromAi))) {
        if (!tree) continue
        walk(tree, (node) => {
          if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier' || !isFromAi(node.callee)) return
          const [key, , type] = node.arguments.map(textOf)
          const offset = at(node.start)
          if (key !== undefined && !/^[\w-]{1,64}$/.test(key.trim())) {
            report(value, `The key ${quote(key)} may hold only letters, digits, _ and -, up to 64.`, { offset })
          } else if (type && !/^(string|number|boolean|json)$/i.test(type)) {
            report(value, `The type is string, number, boolean or json, not ${quote(type)}.`, { offset })
          }
        })
      }
    }
  },
}
