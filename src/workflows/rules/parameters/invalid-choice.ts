import { type Choice, choicesOf } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import { type Rule, within } from '../rule.ts'
import { didYouMean, listed, quote, spelling } from '../suggest.ts'
import type { Value } from '../values.ts'
import { offered } from './choices.ts'
import { describe, unmet } from './conditions.ts'

/** The choice that was written in other letters, in or out of quotes, or by the label that the editor shows. */
function choiceMeant(given: unknown, choices: Choice[]): Choice['value'] | undefined {
  const written = typeof given === 'object' ? '' : spelling(String(given))
  const by = (key: 'value' | 'name') => choices.filter((choice) => written && spelling(String(choice[key])) === written)
  const [only, other] = new Set((by('value').length > 0 ? by('value') : by('name')).map(({ value }) => value))
  return other === undefined ? only : undefined
}

/** A sentence for a choice that exists under other settings, such as an operation of another resource. */
function elsewhere({ view, key }: Value, given: unknown): string {
  const home = view?.declared.get(String(key))?.find((each) => choicesOf(each).some(({ value }) => value === given))
  const conditions = home && view ? unmet(home, view).filter((condition) => condition.key[0] !== '@') : []
  return conditions.length > 0 ? ` It exists when ${conditions.map(describe).join(' and ')}.` : ''
}

export const invalidChoice: Rule = {
  id: 'invalid-choice',
  severity: 'error',
  description:
    'A resource, an operation or any other choice is one that the node offers. A model name that it does not list ' +
    'draws a warning, as the provider may know it.',
  repair: "Corrects letter case and quotes, and replaces the editor's label by its value.",
  check({ parameters, catalog }, report) {
    for (const value of [...parameters.ofType('options'), ...parameters.ofType('multiOptions')]) {
      const { property, view, key } = value
      const list =
        Array.isArray(value.value) && (property.type === 'multiOptions' || property.typeOptions?.multipleValues)
      const entries: unknown[] = list ? (value.value as unknown[]) : [value.value]
      entries.forEach((given, at) => {
        if (
          given === property.default ||
          (given === '' && !choicesOf(property).some((each) => each.value === property.default))
        )
          return
        if (choicesOf(property).some((choice) => choice.value === given && view.shows(choice))) return
        const choices = offered(view, property.name)
        if (!choices || choices.some((choice) => choice.value === given)) return
        if (isComputed(given) && (!property.noDataExpression || String(given).includes('$fromAI'))) return
        if (choices.some((choice) => `=${choice.value}` === given)) return
        const values = [...new Set(choices.map((choice) => String(choice.value)))]
        const meant = choiceMeant(given, choices)
        const hint = elsewhere(value, given) || (typeof given === 'string' ? didYouMean(given, values) : '')
        const version = property.noDataExpression && !hint ? versionAdvice(value.node, catalog) : ''
        const advice =
          meant === undefined ? `${hint}${version} The choices are ${listed(values, 20)}.` : ` Use ${quote(meant)}.`
        const problem = isComputed(given) ? 'an expression' : quote(given)
        report(list ? within(value, at) : value, `${key} cannot be ${problem}.${advice}`, {
          severity: /^model(Name|Id)?$/.test(property.name) && meant === undefined ? 'warning' : 'error',
          fix: meant === undefined ? undefined : list ? setTo(entries, at, meant) : setTo(value.holder, key, meant),
        })
      })
    }
  },
}
