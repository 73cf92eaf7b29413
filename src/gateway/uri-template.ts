import { GuardError } from '../core/errors.ts'

/** The values that a URI gives to a template's variables, or undefined if it does not fit. */
export async function variablesIn(template: string, uri: string): Promise<Record<string, string> | undefined> {
  const fixed = template.split('{')[0] as string
  if (fixed === template) return uri === template ? {} : undefined
  if (!uri.startsWith(fixed)) return undefined
  const { UriTemplate } = await import('@modelcontextprotocol/server')
  const match = new UriTemplate(template).match(uri)
  if (!match) return undefined
  try {
    return Object.fromEntries(Object.entries(match).map(([name, value]) => [name, decodeURIComponent(String(value))]))
  } catch (cause) {
    throw new GuardError(`${uri} is no valid URI: a % must begin an escape.`, { cause })
  }
}
