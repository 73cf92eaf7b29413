import { isDeepStrictEqual } from 'node:util'
import { type Fields, isFields, pickFields } from '../values.ts'
import { typedName } from './assignments.ts'
import type { Form } from './form.ts'
import { withoutPrefixes, withPrefixes } from './text.ts'

const usualColumn = (id: unknown): Fields => ({
  id,
  displayName: id,
  required: false,
  defaultMatch: false,
  display: true,
  type: 'string',
  canBeUsedToMatch: true,
})

function column(written: unknown): unknown {
  if (isFields(written)) return { ...usualColumn(written.id), ...written }
  const { name, type = 'string' } = typedName(String(written))
  return { ...usualColumn(name), type }
}

/** n8n reads a missing switch as off. */
const switchesOn = (fields: Fields) => pickFields(fields, (value) => value !== false)

function shortColumn(stored: unknown): unknown {
  if (!isFields(stored)) return stored
  const usual = usualColumn(stored.id)
  const { type, ...rest } = pickFields(
    { canBeUsedToMatch: false, ...stored },
    (value, key) => (value || false) !== (usual[key] ?? false),
  )
  if (Object.keys(rest).length > 0) return { id: stored.id, ...(type !== undefined && { type }), ...rest }
  const text = type ? `${stored.id} (${type})` : stored.id
  return typedName(String(text)).name === stored.id ? text : { id: stored.id, type: stored.type }
}

const parts = /^(mappingMode|value|matchingColumns|schema|attemptToConvertTypes|convertFieldsToString)$/

function expand(written: unknown): unknown {
  if (written !== 'auto' && !isFields(written)) return withPrefixes(written)
  const given: Fields = isFields(written) ? written : { mappingMode: 'autoMapInputData' }
  const long = 'mappingMode' in given || (isFields(given.value) && Object.keys(given).every((key) => parts.test(key)))
  const { matchingColumns = [], ...columns } = given
  const { value = {}, schema, ...rest } = long ? columns : ({ value: columns } as Fields)
  const entries = Object.entries(isFields(value) ? value : {})
  return {
    mappingMode: 'defineBelow',
    value: isFields(value)
      ? Object.fromEntries(entries.map(([key, cell]) => [typedName(key).name, withPrefixes(cell)]))
      : value,
    matchingColumns: [matchingColumns].flat(),
    schema: (Array.isArray(schema) ? schema : entries.map(([key]) => key)).map(column),
    ...rest,
  }
}

function essence(value: unknown): unknown {
  if (!isFields(value) || !Array.isArray(value.schema)) return value
  return { ...switchesOn(value), schema: value.schema.map((each) => (isFields(each) ? switchesOn(each) : each)) }
}

/** The columns of a sheet or table, or the inputs of a sub-workflow. */
export const mapper: Form = {
  expand,
  essence,
  shorten(stored) {
    if (!isFields(stored) || !Array.isArray(stored.schema)) return withoutPrefixes(stored)
    const { mappingMode, value, matchingColumns, schema: _, ...rest } = switchesOn(stored)
    const matching = isDeepStrictEqual(matchingColumns, []) ? {} : { matchingColumns }
    const cells = withoutPrefixes(value)
    const long = {
      ...((mappingMode !== 'defineBelow' || !isFields(value)) && { mappingMode }),
      ...((mappingMode === 'defineBelow' || !isDeepStrictEqual(value, {})) && { value: cells }),
      ...matching,
      schema: stored.schema.map(shortColumn),
      ...rest,
    }
    const shorter = ['auto', { ...(isFields(cells) && cells), ...matching }]
    return shorter.find((each) => isDeepStrictEqual(essence(expand(each)), essence(stored))) ?? long
  },
}
