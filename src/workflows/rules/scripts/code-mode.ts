import type { Rule } from '../rule.ts'
import { usesIn } from './uses.ts'

export const codeMode: Rule = {
  id: 'code-mode',
  severity: 'error',
  description:
    'Code that runs for each item calls `$input.all()`, `first()` or `last()`, which n8n refuses in that mode.',
  check(workflow, report) {
    const calls = usesIn(workflow, ({ members }, { place }) =>
      place === 'each-item'
        ? members.filter(({ on, name }) => on.label === '$input' && /^(all|first|last)$/.test(name))
        : [],
    )
    for (const { script, use, offset } of calls) {
      report(script.value, `$input.${use.name}() needs mode runOnceForAllItems. For each item, use $input.item.`, {
        offset,
      })
    }
  },
}
