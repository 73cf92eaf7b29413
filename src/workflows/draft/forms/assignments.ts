import { isDeepStrictEqual } from 'node:util'
import { isExpression } from '../../script/parse.ts'
import { type Fields, isFields, untagged } from '../values.ts'
import type { Form } from './form.ts'
import { jsonText, typeOf, withoutPrefixes, withPrefixes } from './text.ts'

/** Splits `total (number)` into the name and the type. */
export function typedName(key: string): { name: string; type?: string } {
  const [, name = key, type] =
    /^(.+) \((string|number|boolean|array|object|binary|dateTime|options)\)$/s.exec(key) ?? []
  return { name, type }
}

function assignment({ name, type, value, ...rest }: Fields, index: number): Fields {
  const nested = isFields(value) || Array.isArray(value)
  const stored = nested ? jsonText(value) : withPrefixes(value)
  const isLiteralText = !nested && typeof stored === 'string' && !isExpression(stored)
  return {
    id: `field-${index + 1}`,
    name: withPrefixes(name),
    value: stored,
    type: type ?? (isLiteralText ? 'string' : typeOf(nested ? untagged(value) : stored)),
    ...(untagged(rest) as Fields),
  }
}

const isRows = (value: unknown): value is Fields[] =>
  Array.isArray(value) && value.every((row) => isFields(row) && 'name' in row)

const rowsOf = (value: unknown) =>
  isFields(value) && Object.keys(value).length === 1 && isRows(value.assignments) ? value.assignments : undefined

const withoutIds = (rows: Fields[]) => rows.map(({ id: _, ...row }) => row)

function expand(written: unknown): unknown {
  const rows = isRows(written) ? written : rowsOf(written)
  if (rows) return { assignments: rows.map(assignment) }
  if (!isFields(written) || Object.keys(written).length === 0) return withPrefixes(written)
  const named = Object.entries(written).map(([key, value]) => ({ ...typedName(key), value }))
  return { assignments: named.map(assignment) }
}

function essence(value: unknown): unknown {
  const rows = rowsOf(value)
  return rows ? { assignments: withoutIds(rows) } : value
}

/** The fields of a Set node. */
export const assignments: Form = {
  expand,
  essence,
  shorten(value) {
    const rows = rowsOf(value)
    if (!rows) return withoutPrefixes(value)
    const keyOf = ({ name, type, value }: Fields) => (type === typeOf(value) ? name : `${name} (${type})`)
    const map = Object.fromEntries(rows.map((row) => [keyOf(row), withoutPrefixes(row.value)]))
    return isDeepStrictEqual(essence(expand(map)), essence(value)) ? map : withoutPrefixes(withoutIds(rows))
  },
}
