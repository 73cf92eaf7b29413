import { sha256 } from '../../platform/digest.ts'
import { findSecrets, redact, redacted } from '../../platform/secrets.ts'

export const markForm = /\[secret:[0-9a-f]{4}\]/g

/** Shorter ones are concealed where their key gives them away, but would turn up in other text by chance. */
const leastLength = 6

/**
 * What stands for a secret throughout one recording, so that inference can still follow it from a result to an
 * argument. Sixteen bits tell a recording's secrets apart, and are too few to guess one from.
 */
export const markFor = (secret: string, recording: string): string => `[secret:${sha256(`${recording} ${secret}`, 4)}]`

function secretsInString(text: string, shown: unknown): string[] {
  if (shown === text) return []
  if (shown === redacted) return [text.replace(/^(?:Bearer|Basic) /, '')]
  return findSecrets(text).map(({ start, end }) => text.slice(start, end))
}

/** Rebuilds a value beside its redacted copy, with each string or secret number put through `change`. */
function beside(value: unknown, shown: unknown, change: (text: string, shown: unknown) => string): unknown {
  if (typeof value === 'string') return change(value, shown)
  if (shown === redacted) return change(JSON.stringify(value), shown)
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).map(
    ([key, item]) => [key, beside(item, (shown as never)[key], change)] as const,
  )
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
}

/** The secrets that their key or form gives away, and that are long enough to look for elsewhere. */
export function secretsIn(value: unknown): string[] {
  const found: string[] = []
  beside(value, redact(value), (text, shown) => {
    found.push(...secretsInString(text, shown))
    return text
  })
  return found.filter((secret) => secret.length >= leastLength && !secret.match(markForm))
}

/** The value with a mark for each secret that it gives away itself, and for each that is `known`. */
export function conceal<T>(value: T, recording: string, known: Iterable<string> = []): T {
  const others = [...known]
  return beside(value, redact(value), (text, shown) =>
    [...secretsInString(text, shown).filter((secret) => !secret.match(markForm)), ...others]
      .sort((a, b) => b.length - a.length)
      .reduce(
        (rest, secret) => (rest.includes(secret) ? rest.replaceAll(secret, markFor(secret, recording)) : rest),
        text,
      ),
  ) as T
}
