import type { Catalog } from '../../catalog/catalog.ts'
import { type Choice, choicesOf } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { isComputed } from '../literal.ts'
import { versionAdvice } from '../nodes/versions.ts'
import { type Report, type Rule, within } from '../rule.ts'
import { closest, listed, quote, spelling } from '../suggest.ts'
import type { Declared } from '../values.ts'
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
function elsewhere({ view, property }: Declared, given: unknown): string {
  const home = view.declared.get(property.name)?.find((each) => choicesOf(each).some(({ value }) => value === given))
  const conditions = home ? unmet(home, view).filter(({ key }) => key[0] !== '@') : []
  return conditions.length > 0 ? ` It exists when ${conditions.map(describe).join(' and ')}.` : ''
}

/** A sentence for the choice whose value or action reads most alike: "sendMessage" is near "Send a message". */
function nearest(given: unknown, choices: Choice[]): string {
  const words = new Map(
    choices.flatMap(({ value, action }) => [value, action ?? value].map((word) => [String(word), value])),
  )
  const near = typeof given === 'string' ? closest(given, words.keys()) : undefined
  return near === undefined ? '' : ` Did you mean ${quote(words.get(near))}?`
}

/** The choices that a value should be among and is not. */
function missed({ node, view, property }: Declared, given: unknown): Choice[] | undefined {
  const own = choicesOf(property)
  if (given === property.default || own.some((choice) => choice.value === given && view.shows(choice))) return undefined
  // The editor empties a choice that no longer applies, and Code still runs under Python's older name.
  if ((given === '' && !property.default) || (given === 'python' && node.kind === 'code')) return undefined
  if (isComputed(given) && (!property.noDataExpression || String(given).includes('$fromAI'))) return undefined
  const choices = offered(view, property.name)
  return choices?.some(({ value }) => value === given || `=${value}` === given) ? undefined : choices
}

function checkChoice(value: Declared, at: number | undefined, catalog: Catalog, report: Report): void {
  const [holder, key] = at === undefined ? [value.holder, value.key] : [value.value as typeof value.holder, at]
  const given = holder[key]
  const choices = missed(value, given)
  if (!choices) return
  const { property, node } = value
  const values = [...new Set(choices.map((choice) => String(choice.value)))]
  const meant = choiceMeant(given, choices)
  const hint = elsewhere(value, given) || versionAdvice(node, catalog) || nearest(given, choices)
  const advice = meant === undefined ? `${hint} The choices are ${listed(values, 20)}.` : ` Use ${quote(meant)}.`
  const problem = `${property.name} cannot be ${isComputed(given) ? 'an expression' : quote(given)}.`
  report(at === undefined ? value : within(value, at), problem + advice, {
    severity: /^model(Name|Id)?$/.test(property.name) && meant === undefined ? 'warning' : 'error',
    fix: meant === undefined ? undefined : setTo(holder, key, meant),
  })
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
      const { type, typeOptions } = value.property
      if (type === 'options' && !typeOptions?.multipleValues) checkChoice(value, undefined, catalog, report)
      else if (Array.isArray(value.value)) for (const at of value.value.keys()) checkChoice(value, at, catalog, report)
    }
  },
}
