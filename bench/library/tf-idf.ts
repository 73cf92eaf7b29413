const wordsOf = (text: string) =>
  text
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .match(/[\p{L}\d]{2,}/gu) ?? []

/** Plain TF-IDF: counts times smoothed inverse document frequency, compared by cosine. Gives all ids, best first. */
export function tfIdf(documents: Map<string, string>): (query: string) => string[] {
  const holders = new Map<string, number>()
  for (const text of documents.values()) {
    for (const word of new Set(wordsOf(text))) holders.set(word, (holders.get(word) ?? 0) + 1)
  }
  function vectorOf(text: string): Map<string, number> {
    const vector = new Map<string, number>()
    for (const word of wordsOf(text)) {
      const rarity = Math.log((1 + documents.size) / (1 + (holders.get(word) ?? 0))) + 1
      vector.set(word, (vector.get(word) ?? 0) + rarity)
    }
    const length = Math.hypot(...vector.values())
    return new Map([...vector].map(([word, weight]) => [word, weight / length]))
  }
  const vectors = [...documents].map(([id, text]) => ({ id, vector: vectorOf(text) }))
  return (query) => {
    const asked = [...vectorOf(query)]
    return vectors
      .map(({ id, vector }) => ({
        id,
        score: asked.reduce((sum, [word, each]) => sum + each * (vector.get(word) ?? 0), 0),
      }))
      .sort((a, b) => b.score - a.score)
      .map(({ id }) => id)
  }
}
