import type { Rule } from '../rule.ts'

export const triggerMissing: Rule = {
  id: 'trigger-missing',
  severity: 'error',
  description: 'A workflow has a trigger. If all its triggers are disabled, that is a warning.',
  check({ all }, report) {
    const triggers = all.filter(({ isTrigger }) => isTrigger)
    // A node that the catalogue lacks may be a trigger, if nothing leads to it.
    const unknown = all.some(({ spec, incoming, outgoing }) => !spec && incoming.length === 0 && outgoing.length > 0)
    if (all.length === 0 || unknown) return
    if (!triggers[0]) {
      report(
        { path: ['nodes'] },
        'Nothing starts the workflow. Add a trigger, such as webhook, scheduleTrigger or manualTrigger.',
      )
    } else if (triggers.every(({ disabled }) => disabled)) {
      report(triggers[0], 'Every trigger is disabled, so the workflow never starts. Enable one.', {
        severity: 'warning',
      })
    }
  },
}
