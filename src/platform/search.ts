import { deserialize, serialize } from './sealed.ts'
import { emphases } from './search/emphases.ts'
import { Postings } from './search/postings.ts'
import { isUnspaced, termReader } from './search/terms.ts'
import { isTopic, topicsOf } from './search/topics.ts'

export type SearchDocument<Field extends string> = { [field in Field]?: string | readonly string[] }

export interface Hit {
  id: string
  /** From 0 to 1: how much of the query the document answers. Over 0.7 is nearly all of it, under 0.2 a stray word. */
  score: number
}

export interface SearchOptions {
  /** 10 unless given. */
  limit?: number
  filter?(id: string): boolean
}

/** The documents that hold a term, and how strongly each does. */
interface Matches {
  numbers: number[]
  strengths: number[]
}

/** Raised with any change to the terms or the layout, so that an index saved before it is built again. */
const format = 2
const saturation = 1.2
/** Of a long query only the most telling terms are looked up: the rest add time and noise. */
const mostTerms = 96
/** A posting is one number for the document, then one for the field (low bits) and the count. */
const fieldBits = 4
const fieldMask = 2 ** fieldBits - 1

/** Ranks documents of up to 16 weighted fields by BM25F, in any script. */
export class SearchIndex<Field extends string = string> {
  readonly #weights: Record<Field, number>
  readonly #fields: Field[]
  readonly #topical: Field[]
  /** A removed document leaves null, so that the others keep their numbers. */
  #ids: (string | null)[] = []
  #numbers = new Map<string, number>()
  /** The length of each field of each document. */
  #lengths: number[] = []
  #postings = new Postings()
  #worth?: Float32Array
  /** Worked out as terms are asked for, and kept until a document changes. */
  readonly #matches = new Map<string, Matches>()
  /** A text's words in order, as they are indexed. */
  readonly termsOf = termReader()

  /** In the `topical` fields a word also matches others about the same thing, as `rain` does `forecast`. */
  constructor(weights: Record<Field, number>, { topical = [] }: { topical?: NoInfer<Field>[] } = {}) {
    this.#topical = topical
    this.#weights = weights
    this.#fields = Object.keys(weights) as Field[]
  }

  /** Opens what `save` gave. Bytes that are damaged or from another version give undefined: build it again. */
  static open<Field extends string = string>(bytes: Uint8Array): SearchIndex<Field> | undefined {
    try {
      const saved = deserialize(bytes)
      if (saved.format !== format) return undefined
      const index = new SearchIndex<Field>(saved.weights, saved)
      index.#ids = JSON.parse(saved.ids)
      for (const [number, id] of index.#ids.entries()) if (id !== null) index.#numbers.set(id, number)
      index.#lengths = Array.from(saved.lengths)
      index.#postings = new Postings(saved.terms.split(' '), saved.packed)
      return index
    } catch {
      return undefined
    }
  }

  save(): Buffer {
    const { terms, packed } = this.#postings.pack()
    const [ids, lengths] = [JSON.stringify(this.#ids), Uint32Array.from(this.#lengths)]
    return serialize({
      format,
      weights: this.#weights,
      topical: this.#topical,
      ids,
      lengths,
      terms: terms.join(' '),
      packed,
    })
  }

  get size(): number {
    return this.#numbers.size
  }

  has(id: string): boolean {
    return this.#numbers.has(id)
  }

  /** Adds a document, in place of any that has its id. */
  add(id: string, document: SearchDocument<Field>): this {
    this.remove(id)
    const number = this.#ids.push(id) - 1
    this.#numbers.set(id, number)
    for (const [at, field] of this.#fields.entries()) {
      const terms = this.termsOf([document[field] ?? ''].flat().join('\n'))
      this.#lengths.push(terms.length)
      for (const term of this.#topical.includes(field) ? terms.concat(terms.flatMap(topicsOf)) : terms) {
        const list = this.#postings.growing(term)
        const last = list.length - 1
        const counted = list[last - 1] === number && ((list[last] as number) & fieldMask) === at
        if (counted) (list[last] as number) += 1 << fieldBits
        else list.push(number, (1 << fieldBits) | at)
      }
    }
    return this
  }

  remove(id: string): void {
    const number = this.#numbers.get(id)
    if (number !== undefined) this.#ids[number] = null
    this.#numbers.delete(id)
    this.#worth = undefined
    this.#matches.clear()
  }

  /** The best matches, best first. Equals come in the order that they were added. */
  search(query: string, { limit = 10, filter }: SearchOptions = {}): Hit[] {
    const sums = new Float64Array(this.#ids.length)
    const asked = [...emphases(this.termsOf(query), this.#topical.length > 0)].map(([term, emphasis]) => {
      const holders = this.holders(term)
      const rarity = Math.log(1 + (this.size - holders + 0.5) / (Math.max(holders, 1) + 0.5))
      // Most pairs of Chinese characters are no word, so one that nothing holds is hardly missed.
      return { term, holders, weight: emphasis * rarity * (holders === 0 && isUnspaced(term) ? 0.1 : 1) }
    })
    asked.sort((a, b) => b.weight - a.weight)
    for (const { term, weight } of asked.filter(({ holders }) => holders > 0).slice(0, mostTerms)) {
      const { numbers, strengths } = this.#matchesOf(term)
      for (let at = 0; at < numbers.length; at++) {
        ;(sums[numbers[at] as number] as number) += weight * (strengths[at] as number)
      }
    }
    // No document holds every word of a long query, so each further word is asked of it less.
    const whole = asked
      .filter(({ term, holders }) => holders > 0 || !isTopic(term))
      .reduce((sum, { weight }, at) => sum + weight * Math.min(1, 4 / (at + 1)), 0)
    return best(sums, limit, (number) => !filter || filter(this.#ids[number] as string)).map((number) => ({
      id: this.#ids[number] as string,
      score: Math.tanh((sums[number] as number) / whole),
    }))
  }

  /** How many documents hold a term. */
  holders(term: string): number {
    return this.#matchesOf(term).numbers.length
  }

  #matchesOf(term: string): Matches {
    const known = this.#matches.get(term)
    if (known) return known
    const list = this.#postings.get(term)
    this.#worth ??= this.#occurrenceWorth()
    const worth = this.#worth
    const width = this.#fields.length
    const matches: Matches = { numbers: [], strengths: [] }
    for (let at = 0, count = 0; at < list.length; at += 2) {
      const number = list[at] as number
      const entry = list[at + 1] as number
      count += (entry >>> fieldBits) * (worth[number * width + (entry & fieldMask)] as number)
      if (count === 0 || (at + 2 < list.length && list[at + 2] === number)) continue
      matches.numbers.push(number)
      matches.strengths.push((count * (saturation + 1)) / (count + saturation))
      count = 0
    }
    if (list.length > 0) this.#matches.set(term, matches)
    return matches
  }

  /** What one occurrence counts for in each field of each document: the field's weight, less in a long one. */
  #occurrenceWorth(): Float32Array {
    const width = this.#fields.length
    const worth = new Float32Array(this.#lengths.length)
    for (const [at, field] of this.#fields.entries()) {
      const cells = [...this.#numbers.values()]
        .map((number) => number * width + at)
        .filter((cell) => this.#lengths[cell])
      // A longer summary covers more, where a longer text is mostly wordier.
      const damping = this.#topical.includes(field) ? 0.5 : 0.75
      const mean = cells.reduce((sum, cell) => sum + (this.#lengths[cell] as number), 0) / cells.length
      for (const cell of cells) {
        worth[cell] = this.#weights[field] / (1 - damping + (damping * (this.#lengths[cell] as number)) / mean)
      }
    }
    return worth
  }
}

/** The `limit` highest that pass, without sorting all the rest. */
function best(sums: Float64Array, limit: number, passes: (number: number) => boolean): number[] {
  const ranked = (numbers: number[]) =>
    numbers.sort((a, b) => (sums[b] as number) - (sums[a] as number) || a - b).slice(0, limit)
  let kept: number[] = []
  let floor = 0
  for (let number = 0; number < sums.length; number++) {
    if ((sums[number] as number) <= floor || !passes(number)) continue
    if (kept.push(number) < 2 * limit + 32) continue
    kept = ranked(kept)
    floor = sums[kept.at(-1) as number] as number
  }
  return ranked(kept)
}
