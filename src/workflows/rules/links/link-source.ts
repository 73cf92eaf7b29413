import { isRecord } from '../../../core/values.ts'
import { renameKey } from '../fixes.ts'
import type { Rule } from '../rule.ts'
import { nodeMeant } from './names.ts'

export const linkSource: Rule = {
  id: 'link-source',
  severity: 'error',
  description: 'Each key of the connections is the name of a node.',
  repair: "Replaces a node's id by its name, and corrects letter case and spacing.",
  check(workflow, report) {
    const { connections } = workflow.data
    if (!isRecord(connections) || workflow.all.length === 0) return
    for (const name of Object.keys(connections)) {
      if (workflow.byName.has(name)) continue
      const { meant, message } = nodeMeant(name, workflow)
      report({ path: ['connections', name] }, message, { fix: renameKey(connections, name, meant) })
    }
  },
}
