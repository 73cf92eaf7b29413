import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { aType, convertsTo, fixedText, isComputed, isEmpty, literalIn } from '../literal.ts'
import type { Report, Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import type { Declared, Value } from '../values.ts'

function checkSwitch(value: Value, report: Report): void {
  const { key, holder, value: given } = value
  if (typeof given === 'boolean' || isEmpty(given) || isComputed(given)) return
  const meant = given === 0 || given === 1 ? Boolean(given) : literalIn(given)
  const effect = given && meant !== true ? ' n8n takes any text for true.' : ''
  report(value, `${key} must be true or false, without quotes, not ${quote(given)}.${effect}`, {
    fix: typeof meant === 'boolean' ? setTo(holder, key, meant) : undefined,
  })
}

function checkList(value: Value, report: Report): void {
  const { key, holder, value: given } = value
  if (Array.isArray(given) || isEmpty(given) || isComputed(given)) return
  const lone = typeof given === 'number' || (typeof given === 'string' && !/[,[]/.test(given))
  report(value, `${key} must be a list, not ${quote(given)}.`, {
    fix: lone ? setTo(holder, key, [given], `Made ${key} a list.`) : undefined,
  })
}

/** Checks a value that n8n converts, such as a number, a date or a parameter with a type of its own. */
function checkConverted(value: Value, wanted: string, report: Report): void {
  const given = value.value
  const spelt = literalIn(given)
  // A value that is only passed on stays text, and something further on may count on that.
  if (value.property?.type === 'number' && typeof spelt === 'number' && !/value/i.test(value.property.name)) {
    const fix = setTo(value.holder, value.key, spelt)
    report(value, `${value.key} is a number in quotes, which not every node converts.`, { severity: 'warning', fix })
  }
  const fixed = typeof given === 'string' ? fixedText(given) : given
  if (isEmpty(fixed, 1) || given === value.property?.default || convertsTo(wanted, fixed)) return
  report(value, `${value.key} must be ${aType(wanted)}, not ${quote(given)}.`)
}

function checkText(value: Declared, report: Report): void {
  const { key, property, value: given } = value
  if (property.validateType && property.validateType !== 'string') checkConverted(value, property.validateType, report)
  // A value that is only passed on, such as a field of a request's body, may be anything.
  else if (typeof given === 'object' && !isEmpty(given) && !/value$/i.test(property.name)) {
    const advice = isRecord(given) && given.__rl ? 'Give the value alone.' : 'For JSON, put it in a string.'
    report(value, `${key} must be text, not ${quote(given)}. ${advice}`)
  }
}

export const valueType: Rule = {
  id: 'value-type',
  severity: 'error',
  description: 'A fixed value is of the type that its parameter takes: a switch, a number, a date, text or a list.',
  repair: 'Takes numbers, true and false out of quotes, and puts a single value in a list.',
  check({ parameters }, report) {
    for (const value of parameters.ofType('boolean')) checkSwitch(value, report)
    for (const value of parameters.ofType('multiOptions')) checkList(value, report)
    for (const type of ['string', 'number', 'dateTime', 'options']) {
      for (const value of parameters.ofType(type)) {
        if (value.property.typeOptions?.multipleValues) checkList(value, report)
        else if (type === 'string') checkText(value, report)
        else if (type !== 'options') checkConverted(value, type, report)
      }
    }
  },
}
