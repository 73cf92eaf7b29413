export const literalTag = '!literal'

/** A value tagged `!literal`, which is stored as it is: no short form is expanded and no `=` is added. */
export class Literal {
  readonly value: unknown

  constructor(value: unknown) {
    this.value = value
  }
}

export type Fields = Record<string, unknown>

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Literal)

export const mapFields = (fields: Fields, change: (value: unknown, key: string) => unknown): Fields =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]))

export const pickFields = (fields: Fields, keep: (value: unknown, key: string) => unknown): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key, value]) => keep(value, key)))

export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat())

/** The value with its `!literal` tags taken off. */
export function untagged(value: unknown): unknown {
  if (value instanceof Literal) return untagged(value.value)
  if (Array.isArray(value)) return value.map(untagged)
  return isFields(value) ? mapFields(value, untagged) : value
}
