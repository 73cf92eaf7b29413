export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** The start of a text, or of any other value as JSON. */
export function clip(value: unknown, length: number): string {
  const text = (typeof value === 'string' ? value : JSON.stringify(value)) ?? ''
  return text.length > length ? `${text.slice(0, length)}…` : text
}

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount} ${amount === 1 ? noun : plural}`
