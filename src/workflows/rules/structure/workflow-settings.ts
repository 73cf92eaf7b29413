import { isRecord } from '../../../core/values.ts'
import { renameKey } from '../fixes.ts'
import type { Rule } from '../rule.ts'
import { didYouMean, quote, respelt } from '../suggest.ts'
import { workflowSettings as known } from './fields.ts'
import { checkSettings } from './setting.ts'

export const workflowSettings: Rule = {
  id: 'workflow-settings',
  severity: 'error',
  description: 'The settings are an object of known keys with values that n8n takes. An unknown key draws a warning.',
  repair: 'Corrects letter case, and takes numbers and booleans out of quotes.',
  check({ data: { settings } }, report) {
    if (settings === undefined || settings === null) return
    if (!isRecord(settings))
      return report({ path: ['settings'] }, `The settings must be an object, not ${quote(settings)}.`)
    checkSettings(settings, known, { path: ['settings'] }, report)
    for (const key of Object.keys(settings).filter((key) => !Object.hasOwn(known, key))) {
      const names = Object.keys(known)
      report(
        { path: ['settings', key] },
        `n8n has no setting ${quote(key)}.${didYouMean(key, names) || ' Remove it.'}`,
        {
          severity: 'warning',
          fix: renameKey(settings, key, respelt(key, names)),
        },
      )
    }
  },
}
