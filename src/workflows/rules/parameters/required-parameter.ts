import { isRecord } from '../../../core/values.ts'
import { choicesOf, type Property } from '../../catalog/description.ts'
import { meets, type View } from '../../catalog/view.ts'
import { isEmpty } from '../literal.ts'
import { type Rule, within } from '../rule.ts'
import { listed } from '../suggest.ts'
import { placeOf } from '../values.ts'

const isRequired = ({ required, type, typeOptions }: Property) =>
  type === 'fixedCollection' ? typeOptions?.minRequiredFields : required && type !== 'boolean' && type !== 'number'

const remembered = new WeakMap<View['declared'], Map<unknown, string[]>>()

/** The names that may be required. A node may have hundreds, of which its resource rules out most. */
function candidates(view: View): string[] {
  const byResource = remembered.get(view.declared) ?? new Map<unknown, string[]>()
  const declared = view.property('resource')
  const chosen = view.given.resource ?? declared?.default
  const resource = declared && choicesOf(declared).some(({ value }) => value === chosen) ? chosen : undefined
  let names = byResource.get(resource)
  if (!names) {
    const applies = ({ displayOptions }: Property) =>
      !resource || meets(displayOptions?.show?.resource ?? [resource], resource)
    names = [...view.declared]
      .filter(([, all]) => all.some((each) => isRequired(each) && applies(each)))
      .map(([name]) => name)
    remembered.set(view.declared, byResource.set(resource, names))
  }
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
      return isEmpty(value)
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
      for (const name of candidates(view)) {
        const given = view.given[name]
        const property = typeof given === 'string' && given !== '' ? undefined : view.property(name)
        if (!property || !isRequired(property) || !isMissing(property, view.value(name))) continue
        const choices = choicesOf(property).map(({ value }) => value)
        const advice = choices.length > 0 ? `Set it to one of ${listed(choices)}.` : 'Set it.'
        report(within(placeOf(level), name), `${name} (${property.displayName}) is required. ${advice}`)
      }
    }
  },
}
