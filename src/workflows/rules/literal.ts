import { isRecord } from '../../core/values.ts'

/** The number or boolean that a text spells out exactly. */
export function literalIn(text: unknown): number | boolean | undefined {
  if (typeof text !== 'string') return undefined
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true'
  return /^-?\d{1,15}(\.\d+)?$/.test(text) ? Number(text) : undefined
}

/** Whether n8n works the value out at run time, or its author meant it to. Rules on fixed values pass over those. */
export const isComputed = (value: unknown): boolean =>
  typeof value === 'string' && (value[0] === '=' || value.includes('{{'))

/** The text that n8n will see, where no expression goes into it. */
export function fixedText(value: unknown): string | undefined {
  if (typeof value !== 'string' || value.includes('{{')) return undefined
  return value[0] === '=' ? value.slice(1) : value
}

/** Whether nothing is set, as in `''`, `[]` and `{ values: [] }`. */
export function isEmpty(value: unknown, depth = 2): boolean {
  if (Array.isArray(value)) return value.length === 0
  if (!isRecord(value)) return value === undefined || value === null || value === ''
  return depth > 0 && Object.values(value).every((inner) => isEmpty(inner, depth - 1))
}

/** Whether n8n can turn a fixed value into one of its field types. Where it may, the answer is yes. */
export function convertsTo(type: string, value: unknown): boolean {
  if (value === undefined || value === null) return true
  const text = typeof value === 'object' ? undefined : String(value).trim()
  switch (type) {
    case 'number':
      return text === undefined ? Array.isArray(value) : typeof value === 'boolean' || !Number.isNaN(Number(text))
    case 'boolean':
      return /^(true|false|0|1)$/i.test(text ?? '')
    case 'dateTime':
      // Besides what Date reads, n8n takes every form of ISO 8601, weeks and bare times among them.
      return text !== undefined && (!Number.isNaN(Date.parse(text)) || /^\d\d[\d:.,TWZ+-]*$/.test(text))
    case 'array':
      return Array.isArray(value) || /^\[.*]$/s.test(text ?? '')
    case 'object':
      return isRecord(value) || /^(\{.*}|null)$/s.test(text ?? '')
    case 'string-alphanumeric':
      return /^[a-z_]\w*$/i.test(text ?? '')
    default:
      return true
  }
}

/** `a number`, `an object` */
export const aType = (type: string): string =>
  ({
    dateTime: 'a date',
    array: 'a list',
    object: 'an object',
    string: 'text',
    'string-alphanumeric': 'a name of letters, digits and _',
  })[type] ?? `a ${type}`
