import { textOf } from '../../script/references.ts'
import { walk } from '../../script/walk.ts'
import type { Rule } from '../rule.ts'
import { listed, quote } from '../suggest.ts'
import { flowOf } from './flow.ts'

/** What n8n Cloud lets code load. */
const usual = /^((node:)?crypto|moment)$/

export const codeModule: Rule = {
  id: 'code-module',
  severity: 'warning',
  description: 'Code requires a module. That fails unless the n8n is set to allow it.',
  check(workflow, report) {
    for (const { value, read } of flowOf(workflow).scripts) {
      const tree = read.find(({ variables }) => variables.some(({ name }) => name === 'require'))?.tree
      if (!tree) continue
      const names = new Set<string>()
      walk(tree, (node) => {
        const isRequire =
          node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require'
        const name = isRequire ? textOf(node.arguments[0]) : undefined
        if (name && !usual.test(name)) names.add(name)
      })
      if (names.size === 0) continue
      const message = `n8n loads ${listed([...names].map(quote))} only if NODE_FUNCTION_ALLOW_BUILTIN or _EXTERNAL allows it. Use a node instead.`
      report(value, message, { offset: value.value.indexOf('require') })
    }
  },
}
