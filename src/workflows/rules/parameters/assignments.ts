import { isRecord } from '../../../core/values.ts'
import { setTo } from '../fixes.ts'
import { aType, convertsTo, fixedText, isComputed, isEmpty } from '../literal.ts'
import { type Place, type Report, type Rule, within } from '../rule.ts'
import { listed, quote, respelt } from '../suggest.ts'
import { checkKeys } from './keys.ts'

const types = ['string', 'number', 'boolean', 'array', 'object', 'binary']
const isField = (value: unknown) => isRecord(value) && 'name' in value && 'value' in value

function checkField(place: Place, field: Record<string, unknown>, lenient: boolean, report: Report): void {
  const { name, type, value } = field
  if (!checkKeys(place, field, ['name', 'value', 'type'], report)) return
  if (typeof name !== 'string' || name === '') {
    report(within(place, 'name'), 'The field needs a name.', { severity: isEmpty(value) ? 'warning' : 'error' })
  } else if (value === undefined) report(within(place, 'value'), `${quote(name)} needs a value.`)
  else if (!types.includes(type as string)) {
    const evident = isComputed(value) || value === null ? undefined : Array.isArray(value) ? 'array' : typeof value
    const meant = typeof type === 'string' ? respelt(type, types) : evident
    const effect = typeof type === 'string' ? `does not convert to ${quote(type)}` : 'fails on a field with no type'
    report(within(place, 'type'), `n8n ${effect}. Use one of ${listed(types)}.`, {
      severity: typeof type === 'string' ? 'warning' : 'error',
      fix: meant && typeof type !== 'string' ? setTo(field, 'type', meant) : undefined,
    })
  } else if (
    !lenient &&
    value !== '=' &&
    !convertsTo(String(type), typeof value === 'string' ? fixedText(value) : value)
  ) {
    report(
      within(place, 'value'),
      `n8n fails on ${quote(value)}, as ${quote(name)} is to be ${aType(String(type))}. Change the value or the type.`,
    )
  }
}

export const assignments: Rule = {
  id: 'assignments',
  severity: 'error',
  description: 'The fields of a Set node are a list, each with a name of its own, a type and a value of that type.',
  repair: "Adds the missing level around the list, and a fixed value's missing type.",
  check({ parameters }, report) {
    for (const value of parameters.ofType('assignmentCollection')) {
      const { holder, key, value: given } = value
      if (isEmpty(given)) continue
      const fields = isRecord(given) && 'assignments' in given ? given.assignments : given
      if (fields === given || !Array.isArray(fields) || !fields.every(isRecord)) {
        const list = [fields].flat()
        report(value, `n8n finds no fields here. ${key} takes the form { assignments: [{ name, type, value }] }.`, {
          fix: list.every(isField)
            ? setTo(holder, key, { assignments: list }, 'Put the fields in a list under "assignments".')
            : undefined,
        })
        continue
      }
      const { ignoreConversionErrors } = (value.node.get('options') ?? {}) as Record<string, unknown>
      const names = new Set<unknown>()
      fields.forEach((field, at) => {
        const place = within(value, 'assignments', at)
        checkField(place, field, Boolean(ignoreConversionErrors), report)
        if (field.name && names.has(field.name)) {
          report(within(place, 'name'), `${quote(field.name)} is set twice, and the last value wins.`, {
            severity: 'warning',
          })
        }
        names.add(field.name)
      })
    }
  },
}
