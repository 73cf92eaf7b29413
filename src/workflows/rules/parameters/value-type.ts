import { isRecord } from '../../catalog/description.ts'
import { setTo } from '../fixes.ts'
import { aType, convertsTo, fixedText, isComputed, isEmpty, literalIn } from '../literal.ts'
import type { Report, Rule } from '../rule.ts'
import { quote } from '../suggest.ts'
import { maxDepth, type Value } from '../values.ts'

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

export const valueType: Rule = {
  id: 'value-type',
  severity: 'error',
  description: 'A fixed value is of the type that its parameter takes: a switch, a number, a date, text or a list.',
  repair: 'Takes true and false out of quotes, and puts a single value in a list.',
  check({ parameters }, report) {
    for (const value of parameters.values) {
      const { property, key, value: given } = value
      if (value.depth > maxDepth && typeof given === 'object')
        report(value, `This is nested over ${maxDepth} levels deep.`)
      if (!property || given === property.default) continue
      const { type, typeOptions, validateType } = property
      if (type === 'boolean') checkSwitch(value, report)
      else if (type === 'multiOptions' || (typeOptions?.multipleValues && /^(string|number|options)$/.test(type))) {
        checkList(value, report)
      } else if (isEmpty(given, 1)) continue
      else if (type === 'string' && typeof given === 'object' && !/^(object|array)$/.test(validateType ?? '')) {
        const advice = isRecord(given) && given.__rl ? 'Give the value alone.' : 'For JSON, put it in a string.'
        // A value that is only passed on, such as a field of a request's body, may be anything.
        if (!/value$/i.test(property.name)) report(value, `${key} must be text, not ${quote(given)}. ${advice}`)
      } else {
        const wanted = type === 'number' || type === 'dateTime' ? type : validateType
        const fixed = typeof given === 'string' ? fixedText(given) : given
        if (!wanted || fixed === '' || convertsTo(wanted, fixed) || (type === 'json' && wanted !== 'array')) continue
        report(value, `${key} must be ${aType(wanted)}, not ${quote(given)}.`)
      }
    }
  },
}
