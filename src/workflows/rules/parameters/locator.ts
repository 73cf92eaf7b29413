import { isRecord } from '../../../core/values.ts'
import type { Property } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { isComputed, isEmpty } from '../literal.ts'
import { type Report, type Rule, within } from '../rule.ts'
import { listed, quote, respelt } from '../suggest.ts'
import type { Value } from '../values.ts'
import { checkKeys } from './keys.ts'

type Mode = NonNullable<Property['modes']>[number]

/** These read a locator's parts themselves. The rest let n8n do so, which passes a bare value through. */
const needingParts =
  /^(executeWorkflow|google(Sheets|BusinessProfile)|microsoft(Entra|ExcelSharePoint)|azureStorage|ai\.(lmChat(OpenAi|Anthropic)|mcpClient|(tool|retriever)Workflow))/

/** Longer text is no id or address, and n8n's patterns are not written to be quick on it. */
const longest = 2000

const failedTest = ({ validation }: Mode, text: string) =>
  validation?.find(({ type, properties }) => type === 'regex' && !new RegExp(`^${properties.regex}$`).test(text))

function checkParts(place: Value, given: Record<string, unknown>, modes: Mode[], report: Report): void {
  if (!checkKeys(place, given, ['mode', 'value'], report) || isEmpty(given.value) || isComputed(given.mode)) return
  if (!given.__rl) {
    const message = `${place.key} lacks __rl: true, by which n8n's editor and expressions know it for a locator.`
    report(within(place, '__rl'), message, { severity: 'warning', fix: setTo(given, '__rl', true) })
  }
  const mode = modes.find(({ name }) => name === given.mode)
  if (!mode) {
    const names = modes.map(({ name }) => name)
    const meant = typeof given.mode === 'string' && respelt(given.mode, names)
    report(within(place, 'mode'), `${place.key} has no mode ${quote(given.mode)}. Use one of ${listed(names)}.`, {
      fix: meant ? setTo(given, 'mode', meant) : undefined,
    })
  } else if (typeof given.value === 'object') {
    report(within(place, 'value'), `The value must be text, not ${quote(given.value)}.`)
  } else if (!isComputed(given.value)) {
    const text = String(given.value).slice(0, longest)
    const failed = failedTest(mode, text)
    if (!failed) return
    const fitting = modes.find((other) => other.validation?.length && !failedTest(other, text))
    const example = mode.placeholder ? ` For example: ${mode.placeholder}` : ''
    const advice = fitting ? ` It fits the mode ${quote(fitting.name)}.` : example
    const reason = failed.properties.errorMessage ?? 'wrong form'
    report(within(place, 'value'), `n8n refuses this value in the mode ${quote(mode.name)}: ${reason}.${advice}`)
  }
}

const workflowModes: Mode[] = [
  { name: 'list', type: 'list' },
  { name: 'id', type: 'string' },
]

export const locator: Rule = {
  id: 'locator',
  severity: 'error',
  description:
    'A parameter that picks a sheet, a channel or the like is { __rl: true, mode, value }, with a mode that it has ' +
    'and a value of the form that the mode asks for. A bare value is a warning where the node can read one.',
  repair: 'Adds __rl, and corrects the letter case of a mode.',
  check({ parameters }, report) {
    // Older workflows have bare values throughout, and one warning for each type of node says it all.
    const told = new Set<string>()
    for (const value of [...parameters.ofType('resourceLocator'), ...parameters.ofType('workflowSelector')]) {
      const { node, key, property, value: given } = value
      const modes = property.modes ?? workflowModes
      if (isRecord(given)) checkParts(value, given, modes, report)
      else if (!isEmpty(given) && !told.has(node.type)) {
        const fails = needingParts.test(node.kind) || typeof given === 'object'
        const form = `{ __rl: true, mode: ${modes.map(({ name }) => quote(name)).join(' | ')}, value }`
        const effect = fails ? 'The node cannot read it as it is' : 'A bare value is taken for an id, unchecked'
        report(value, `${key} takes the form ${form}. ${effect}.`, { severity: fails ? 'error' : 'warning' })
        if (!fails) told.add(node.type)
      }
    }
  },
}
