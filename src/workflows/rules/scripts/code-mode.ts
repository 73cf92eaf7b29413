import type { Rule } from '../rule.ts'
import { usesIn } from './uses.ts'

export const codeMode: Rule = {
  id: 'code-mode',
  severity: 'error',
  description:
    'Code that runs for each item calls `$input.all()`, `first()` or `last()`, which n8n refuses in that mode. Code for all items that reads `$input.item` draws a warning, as it sees only the first.',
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
    const singles = usesIn(workflow, ({ members }, { place }) =>
      place === 'all-items' ? members.filter(({ on, name }) => on.label === '$input' && name === 'item') : [],
    )
    for (const { script, offset } of singles) {
      const message =
        'In this mode $input.item is only the first item. Set mode to runOnceForEachItem, or use $input.all().'
      report(script.value, message, { offset, severity: 'warning' })
    }
  },
}
