import type { Payload } from '../../core/host.ts'
import { isRecord } from '../../core/values.ts'

const isPlain = (text: string) => /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith('=?base64?')

/** In the 2026 generation, a tool's schema may ask that an argument be repeated in a header, for proxies to route by. */
export function paramHeaders(schema: unknown, value: unknown): Record<string, string> {
  if (!isRecord(schema) || value === undefined || value === null) return {}
  const name = schema['x-mcp-header']
  if (typeof name === 'string' && typeof value !== 'object') {
    const text = String(value)
    return { [`Mcp-Param-${name}`]: isPlain(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=` }
  }
  const properties = Object.entries(isRecord(schema.properties) ? schema.properties : {})
  return Object.assign({}, ...properties.map(([key, inner]) => paramHeaders(inner, (value as Payload)[key])))
}
