import { isTopic, isVague, topicsOf } from './topics.ts'

/** A long query says what it wants first: words after these count for less and less. */
const opening = 8
const leastShare = 0.3
/** How soon repeating a word stops adding to it. */
const saturation = 3
/** What a shared topic counts for beside a shared word. */
const topicShare = 0.6

/** How much a query means each of its terms: 1 for one that it uses once. `topical` adds what they are about. */
export function emphases(terms: string[], topical: boolean): Map<string, number> {
  const counts = new Map<string, number>()
  const add = (term: string, count: number) => counts.set(term, (counts.get(term) ?? 0) + count)
  for (const [at, term] of terms.entries()) {
    const place = at < opening ? 1 : leastShare + ((1 - leastShare) * opening) / at
    const count = topical && isVague(term) ? place * leastShare : place
    add(term, count)
    const topics = topical ? topicsOf(term) : []
    for (const topic of topics) add(topic, count / Math.sqrt(topics.length))
  }
  for (const [term, count] of counts) {
    counts.set(term, ((isTopic(term) ? topicShare : 1) * count * (saturation + 1)) / (count + saturation))
  }
  return counts
}
