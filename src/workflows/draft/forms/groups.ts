import { type Group, groupsOf, type Property } from '../../catalog/description.ts'
import { type Fields, isFields } from '../values.ts'

/** The two fields of a group that is a list of names and values, such as headers. */
function pairOf({ values }: Group): [string, string] | undefined {
  const field = (names: RegExp) => values.find(({ name }) => names.test(name))?.name
  const name = field(/^(name|key|fieldId|fieldName)$/)
  const value = field(/^(value|fieldValue)$/)
  return name && value ? [name, value] : undefined
}

/** Puts back what may be left out of a `fixedCollection` with one group: the group's name, and `name:` and `value:`. */
export function withGroup(written: unknown, property: Property): unknown {
  const [group, other] = groupsOf(property)
  if (!group || other) return written
  const many = property.typeOptions?.multipleValues
  if (Array.isArray(written)) return many ? { [group.name]: written } : written
  if (!isFields(written) || Object.keys(written).length === 0) return written
  if (Object.hasOwn(written, group.name) && typeof written[group.name] === 'object') return written
  const isEntry = Object.keys(written).every((key) => group.values.some(({ name }) => name === key))
  const pair = many ? pairOf(group) : undefined
  if (isEntry && (!pair || pair.every((key) => key in written))) return { [group.name]: many ? [written] : written }
  if (!pair || Object.values(written).some((value) => isFields(value) || Array.isArray(value))) return written
  return { [group.name]: Object.entries(written).map(([name, value]) => ({ [pair[0]]: name, [pair[1]]: value })) }
}

/** The ways to write a `fixedCollection`, shortest first. */
export function withoutGroup(groups: Fields, property: Property): unknown[] {
  const [group] = groupsOf(property)
  const entries = group && groups[group.name]
  if (!group || !Array.isArray(entries)) return [entries, groups]
  const [name = '', value = ''] = pairOf(group) ?? []
  const pairs = Object.fromEntries(entries.map((entry) => [entry?.[name], entry?.[value]]))
  return [pairs, entries[0], entries, groups]
}
