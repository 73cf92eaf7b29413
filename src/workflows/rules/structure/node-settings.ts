import { isRecord } from '../../../core/values.ts'
import { type Rule, within } from '../rule.ts'
import { quote } from '../suggest.ts'
import { nodeSettings as known } from './fields.ts'
import { checkSettings } from './setting.ts'

/** n8n moves other values into these ranges without a word. */
const retryLimits = [
  ['maxTries', 2, 5],
  ['waitBetweenTries', 0, 5000],
] as const

export const nodeSettings: Rule = {
  id: 'node-settings',
  severity: 'error',
  description: "A node's own settings, such as onError and retryOnFail, have values that n8n takes and will use.",
  repair: 'Corrects letter case, and takes numbers and booleans out of quotes.',
  check({ all }, report) {
    for (const node of all) {
      const { data } = node
      checkSettings(data, known, node, report)
      if (data.parameters !== undefined && !isRecord(data.parameters)) {
        report(within(node, 'parameters'), `The parameters must be an object, not ${quote(data.parameters)}.`)
      }
      for (const [key, least, most] of retryLimits) {
        const value = data[key]
        if (typeof value !== 'number') continue
        const warn = (message: string) => report(within(node, key), message, { severity: 'warning' })
        if (data.retryOnFail === undefined) warn(`${key} has no effect until retryOnFail is true.`)
        else if (data.retryOnFail && (value < least || value > most)) {
          warn(`n8n keeps ${key} between ${least} and ${most}, and will not use ${value}.`)
        }
      }
    }
  },
}
