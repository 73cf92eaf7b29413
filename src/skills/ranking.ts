import { isTopic, topicsOf } from '../platform/search/topics.ts'
import { type Hit, SearchIndex } from '../platform/search.ts'
import { Classifier, dot, increase, profileOf, type Vector } from './learning.ts'
import type { Pick } from './picks.ts'

const weights = { name: 2, description: 1, keywords: 1, requests: 0.4, body: 0.2 }
export type SkillField = keyof typeof weights

export const newIndex = () => new SearchIndex(weights, { topical: ['name', 'description', 'keywords', 'requests'] })

type Described = ReadonlyMap<string, { description: string; examples: string[] }>

/** So many of the index's best are compared with the request as a whole. */
const shortlist = 16
/** Likeness is judged on a text's opening, which bounds the time that learning takes. */
const opening = 800
const likenessWorth = 4
const pairShare = 0.4
const topicShare = 0.8

/** Ranks skills by the words that they share with a request, and by its likeness to their descriptions and picks. */
export class Ranker {
  readonly #index: SearchIndex
  readonly #skills: Described
  readonly #picks = new Map<string, Vector[]>()
  readonly #pickCount: number
  /** How many picks hold each feature. */
  readonly #holders: Vector = new Map()
  readonly #classifier: Classifier
  /** Those of skills without picks, made as they are needed. */
  readonly #profiles = new Map<string, Vector>()

  constructor(index: SearchIndex, skills: Described, picks: Pick[]) {
    this.#index = index
    this.#skills = skills
    const counted = picks
      .filter(({ name }) => skills.has(name))
      .map(({ name, query }) => ({ name, counts: this.#count(query) }))
    this.#pickCount = counted.length
    for (const { counts } of counted) for (const feature of counts.keys()) increase(this.#holders, feature, 1)
    for (const { name, counts } of counted)
      this.#picks.set(name, [...(this.#picks.get(name) ?? []), this.#weigh(counts)])
    this.#classifier = new Classifier(
      new Map([...this.#picks].map(([name, own]) => [name, [...this.#described(name), ...own]])),
    )
  }

  rank(query: string, limit: number): Hit[] {
    const asked = this.#weigh(this.#count(query))
    const learned = this.#classifier.likeness(asked)
    const sums = new Map(this.#classifier.names.map((name, at) => [name, likenessWorth * (learned[at] as number)]))
    for (const { id, score } of this.#index.search(query, { limit: Math.max(limit, shortlist) })) {
      sums.set(id, Math.atanh(score) + (sums.get(id) ?? likenessWorth * this.#likeness(id, asked)))
    }
    const bestFirst = (a: Hit, b: Hit) => b.score - a.score
    const hits = [...sums].map(([id, sum]) => ({ id, score: sum * this.#handicap(id) })).sort(bestFirst)
    for (const hit of hits.slice(0, shortlist)) hit.score += this.#repeat(hit.id, asked)
    return hits
      .filter(({ score }) => score > 0)
      .sort(bestFirst)
      .slice(0, limit)
      .map(({ id, score }) => ({ id, score: Math.tanh(score * 0.6) }))
  }

  /** A request that all but repeats a pick goes to that pick's skill, whatever else speaks against it. */
  #repeat(name: string, asked: Vector): number {
    const nearest = Math.max(0, ...(this.#picks.get(name) ?? []).slice(-50).map((pick) => dot(pick, asked)))
    return likenessWorth * nearest ** 4
  }

  /** A skill with many examples has something in common with every request, and would crowd out those with none. */
  #handicap(name: string): number {
    return 1 - 0.4 * Math.min(1, Math.max(0, (this.#skills.get(name)?.examples.length ?? 0) - 1) / 10)
  }

  #likeness(name: string, asked: Vector): number {
    const profile = this.#profiles.get(name) ?? profileOf(this.#described(name))
    this.#profiles.set(name, profile)
    return profile.size < asked.size ? dot(profile, asked) : dot(asked, profile)
  }

  #described(name: string): Vector[] {
    const { description, examples = [] } = this.#skills.get(name) ?? {}
    return [`${name} ${description}`, ...examples].map((text) => this.#weigh(this.#count(text)))
  }

  #count(text: string): Vector {
    const counts: Vector = new Map()
    const start = text.slice(0, opening)
    // The index drops small words, but in pairs they tell much: "used to", "should we", "log in".
    const words = start.toLowerCase().match(/[a-z']+/g) ?? []
    for (let at = 1; at < words.length; at++) increase(counts, `${words[at - 1]}, ${words[at]}`, 1)
    const terms = this.#index.termsOf(start)
    for (const [at, term] of terms.entries()) {
      increase(counts, term, 1)
      if (at > 0) increase(counts, `${terms[at - 1]} ${term}`, 1)
      const topics = topicsOf(term)
      for (const topic of topics) increase(counts, topic, 1 / Math.sqrt(topics.length))
    }
    return counts
  }

  /** Turns counts into a vector of length 1, in which rare features weigh most. */
  #weigh(counts: Vector): Vector {
    const texts = this.#pickCount + this.#index.size
    let squares = 0
    for (const [feature, count] of counts) {
      const isPair = feature.includes(' ')
      const holders = (this.#holders.get(feature) ?? 0) + (isPair ? 0 : this.#index.holders(feature))
      const share = isPair ? pairShare : isTopic(feature) ? topicShare : 1
      const weight = share * Math.sqrt(count) * Math.log(1 + texts / (holders + 0.5))
      counts.set(feature, weight)
      squares += weight ** 2
    }
    for (const [feature, weight] of counts) counts.set(feature, weight / Math.sqrt(squares))
    return counts
  }
}
