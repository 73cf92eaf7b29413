import type { Rule } from '../rule.ts'
import { usesIn } from './uses.ts'

export const misplacedVariable: Rule = {
  id: 'misplaced-variable',
  severity: 'error',
  description:
    "`$fromAI()` outside an agent's tool, or `$env`, which n8n 2 denies to nodes unless its owner allows it.",
  check(workflow, report) {
    const uses = usesIn(workflow, ({ variables }) =>
      variables
        .filter(({ name }) => name === '$env' || /^\$fromai$/i.test(name))
        .map((node) => ({ node, name: node.name })),
    )
    for (const { script, use, offset } of uses) {
      const { node } = script.value
      if (use.name === '$env') {
        const message = '$env fails unless n8n runs with N8N_BLOCK_ENV_ACCESS_IN_NODE=false. Use a credential or $vars.'
        report(script.value, message, { offset, severity: 'warning' })
      } else if (node.attachedTo.length === 0 && node.incoming.length > 0) {
        report(script.value, `${use.name}() works only in a tool that is attached to an agent. Read $json here.`, {
          offset,
        })
      }
    }
  },
}
