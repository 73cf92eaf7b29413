/** A name as it is whatever its letter case and separators: `js_code` and `jsCode` are one. */
export const spelling = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')

/** The only candidate that is this name but for letter case and separators. That is a right answer, not a guess. */
export function respelt(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = spelling(name)
  const [only, other] = [...new Set(candidates)].filter((candidate) => spelling(candidate) === wanted)
  return other === undefined && wanted ? only : undefined
}

/** Each two neighbouring letters as one number, with the ends of the name marked. */
function pairsOf(name: string): number[] {
  const text = ` ${spelling(name.slice(0, 200))} `
  const pairs = []
  for (let at = 1; at < text.length; at++) pairs.push((text.charCodeAt(at - 1) << 14) ^ text.charCodeAt(at))
  return pairs
}

/** The candidate that shares the most letter pairs with a name, if it shares enough to be worth a mention. */
export function closest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = pairsOf(name)
  let best: string | undefined
  let bestScore = 0.45
  for (const candidate of candidates) {
    const pairs = pairsOf(candidate)
    let shared = 0
    for (const pair of wanted) if (pairs.includes(pair)) shared++
    const score = (2 * Math.min(shared, pairs.length)) / (pairs.length + wanted.length)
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
