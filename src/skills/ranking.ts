import { type Hit, SearchIndex } from '../platform/search.ts'

const weights = { name: 3, description: 1, keywords: 1, body: 0.2 }
export type SkillField = keyof typeof weights

export const newIndex = (): SearchIndex<SkillField> => new SearchIndex(weights)

export function rank(index: SearchIndex, learned: SearchIndex, query: string, limit: number): Hit[] {
  const scores = new Map(index.search(query, { limit: limit + 50 }).map(({ id, score }) => [id, score]))
  for (const { id, score } of learned.search(query, { limit: 50, filter: (id) => index.has(id) })) {
    scores.set(id, 1 - (1 - (scores.get(id) ?? 0)) * (1 - score))
  }
  return [...scores]
    .map(([id, score]) => ({ id, score }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
}
