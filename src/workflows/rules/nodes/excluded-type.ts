import { type Rule, within } from '../rule.ts'

export const excludedType: Rule = {
  id: 'excluded-type',
  severity: 'warning',
  description: 'From n8n 2 on, Execute Command and Local File Trigger exist only where the instance allows them.',
  check(workflow, report) {
    if (!(Number.parseInt(workflow.catalog.release ?? '', 10) >= 2)) return
    for (const kind of ['executeCommand', 'localFileTrigger']) {
      const [first] = workflow.ofKind(kind)
      if (first)
        report(
          within(first, 'type'),
          `n8n leaves ${kind} out by default. Make sure that NODES_EXCLUDE on yours allows it.`,
        )
    }
  },
}
