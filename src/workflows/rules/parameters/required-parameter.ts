import { choicesOf, isRecord, type Property } from '../../catalog/description.ts'
import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { listed } from '../suggest.ts'
import { placeOf } from '../values.ts'

const requiredNames = new WeakMap<Map<string, Property[]>, string[]>()

const isRequired = ({ required, typeOptions }: Property) => required || typeOptions?.minRequiredFields

function requiredIn(declared: Map<string, Property[]>): string[] {
  const names =
    requiredNames.get(declared) ?? [...declared].flatMap(([name, all]) => (all.some(isRequired) ? name : []))
  requiredNames.set(declared, names)
  return names
}

function isMissing({ type, typeOptions }: Property, value: unknown): boolean {
  switch (type) {
    case 'resourceLocator':
    case 'workflowSelector':
    case 'agentSelector':
      return isEmpty(isRecord(value) ? value.value : value)
    case 'string':
    case 'dateTime':
    case 'options':
      return typeOptions?.multipleValues
        ? Array.isArray(value) && value.includes('')
        : value === '' || value === undefined
    case 'multiOptions':
    case 'json':
      return value === '' || (Array.isArray(value) && value.length === 0)
    case 'fixedCollection':
      return Boolean(typeOptions?.minRequiredFields) && isEmpty(value)
    default:
      return false
  }
}

export const requiredParameter: Rule = {
  id: 'required-parameter',
  severity: 'error',
  description:
    'Each parameter that the operation requires is set. n8n runs no part of a workflow while one is missing.',
  check({ parameters }, report) {
    for (const level of parameters.levels) {
      const { view, at } = level
      if ((at?.property ?? at?.parent?.property)?.type === 'collection') continue
      for (const name of requiredIn(view.declared)) {
        const property = view.property(name)
        if (!property || !isRequired(property) || !isMissing(property, view.value(name))) continue
        const choices = choicesOf(property).map(({ value }) => value)
        const advice = choices.length > 0 ? `Set it to one of ${listed(choices)}.` : 'Set it.'
        report(within(placeOf(level), name), `${name} (${property.displayName}) is required. ${advice}`)
      }
    }
  },
}
