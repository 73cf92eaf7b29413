import { renameReferences } from '../../script/references.ts'
import { nodeNamed } from '../links/names.ts'
import type { Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { usesIn } from './uses.ts'

export const nodeReference: Rule = {
  id: 'node-reference',
  severity: 'error',
  description: 'An expression or Code names a node that the workflow lacks. The node fails.',
  repair: "Respells a name that differs only in letter case or separators, or that is a node's id.",
  check(workflow, report) {
    const { byName } = workflow
    for (const { script, use, offset } of usesIn(workflow, ({ nodes }) =>
      nodes.filter(({ name }) => !byName.has(name)),
    )) {
      const { value, kind } = script
      const { meant: right, near } = nodeNamed(use.name, workflow)
      const rename = (name: string) => (name === use.name ? right : undefined)
      const fix = {
        message: `Respelt the reference to ${quote(use.name)} as ${quote(right)}.`,
        apply: () => value.set(renameReferences(String(value.holder[value.key]), kind, rename)),
      }
      const hint = near ? ` Did you mean ${quote(near)}?` : ' Name a node that runs before this one.'
      report(value, `There is no node named ${quote(use.name)}.${hint}`, { offset, fix: right ? fix : undefined })
    }
  },
}
