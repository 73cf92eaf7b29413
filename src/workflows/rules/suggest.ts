/** A name as it is whatever its letter case and separators: `js_code` and `jsCode` are one. */
export const spelling = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')

/** The only candidate that is this name but for letter case and separators. That is a right answer, not a guess. */
export function respelt(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = spelling(name)
  const [only, other] = [...new Set(candidates)].filter((candidate) => spelling(candidate) === wanted)
  return other === undefined && wanted ? only : undefined
}

const pairsOf = (text: string) => new Set(Array.from(` ${text}`, (_, at) => ` ${text} `.slice(at, at + 2)))

/** The candidate that shares the most letter pairs with a name, if it shares enough to be worth a mention. */
export function closest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = pairsOf(spelling(name.slice(0, 200)))
  let best: string | undefined
  let bestScore = 0.45
  for (const candidate of candidates) {
    const pairs = pairsOf(spelling(candidate.slice(0, 200)))
    const score = (2 * [...pairs].filter((pair) => wanted.has(pair)).length) / (pairs.size + wanted.size)
    if (score > bestScore) [best, bestScore] = [candidate, score]
  }
  return best
}

/** A value in a message, cut short. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value) return Array.isArray(value) ? 'a list' : 'an object'
  if (typeof value !== 'string') return value === undefined ? '(none)' : String(value)
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)
}

/** `a, b, c and 4 more` */
export function listed(items: unknown[], most = 12): string {
  return items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '')
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const found = closest(name, candidates)
  return found === undefined ? '' : ` Did you mean ${quote(found)}?`
}
