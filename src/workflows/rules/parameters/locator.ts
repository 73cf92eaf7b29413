import { isRecord, type Property } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { isComputed, isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { listed, quote, respelt } from '../suggest.ts'
import { checkKeys } from './keys.ts'

type Mode = NonNullable<Property['modes']>[number]

/** Longer text is no id or address, and n8n's patterns are not written to be quick on it. */
const longest = 2000

const failedTest = ({ validation }: Mode, text: string) =>
  validation?.find(({ type, properties }) => type === 'regex' && !new RegExp(`^${properties.regex}$`).test(text))

export const locator: Rule = {
  id: 'locator',
  severity: 'error',
  description:
    'A parameter that picks a sheet, a channel or the like is { __rl: true, mode, value }, with a mode that it has ' +
    'and a value of the form that the mode asks for.',
  repair: 'Corrects the letter case of a mode.',
  check({ parameters }, report) {
    for (const value of parameters.ofType('resourceLocator')) {
      const { key, property, value: given } = value
      const modes = property.modes ?? []
      const names = modes.map(({ name }) => name)
      if (isEmpty(given) || modes.length === 0) continue
      if (!isRecord(given)) {
        const form = `{ __rl: true, mode: ${names.map(quote).join(' | ')}, value }`
        report(value, `${key} takes the form ${form}. Not every node can read a bare value.`)
        continue
      }
      if (!checkKeys(value, given, ['mode', 'value'], report) || isEmpty(given.value)) continue
      const mode = modes.find(({ name }) => name === given.mode)
      if (!mode) {
        const meant = typeof given.mode === 'string' && respelt(given.mode, names)
        report(within(value, 'mode'), `${key} has no mode ${quote(given.mode)}. Use one of ${listed(names)}.`, {
          fix: meant ? setTo(given, 'mode', meant) : undefined,
        })
        continue
      }
      if (typeof given.value === 'object')
        report(within(value, 'value'), `The value must be text, not ${quote(given.value)}.`)
      if (typeof given.value === 'object' || isComputed(given.value)) continue
      const text = String(given.value).slice(0, longest)
      const failed = failedTest(mode, text)
      if (!failed) continue
      const fitting = modes.find((other) => other.validation?.length && !failedTest(other, text))
      const advice = fitting
        ? ` It fits the mode ${quote(fitting.name)}.`
        : mode.placeholder
          ? ` It looks like ${mode.placeholder}`
          : ''
      report(
        within(value, 'value'),
        `n8n refuses this value in the mode ${quote(mode.name)}: ${failed.properties.errorMessage ?? 'wrong form'}.${advice}`,
      )
    }
  },
}
