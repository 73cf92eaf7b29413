import { deserialize, serialize } from 'node:v8'
import { Postings } from './search/postings.ts'
import { termOf, wordsOf } from './search/terms.ts'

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

/** Raised with any change to the terms or the layout, so that an index saved before it is built again. */
const format = 1
const saturation = 1.2
const lengthDamping = 0.75
/** A posting is one number for the document, then one for the field (low bits) and the count. */
const fieldBits = 4

/** Ranks documents of up to 16 weighted fields by BM25F, in any script. */
export class SearchIndex<Field extends string = string> {
  readonly #weights: Record<Field, number>
  readonly #fields: Field[]
  /** A removed document leaves null, so that the others keep their numbers. */
  #ids: (string | null)[] = []
  #numbers = new Map<string, number>()
  /** The length of each field of each document. */
  #lengths: number[] = []
  #postings = new Postings()
  #worth?: Float32Array
  readonly #stems = new Map<string, string>()

  constructor(weights: Record<Field, number>) {
    this.#weights = weights
    this.#fields = Object.keys(weights) as Field[]
  }

  /** Opens what `save` gave. Bytes that are damaged or from another version give undefined: build it again. */
  static open<Field extends string = string>(bytes: Uint8Array): SearchIndex<Field> | undefined {
    try {
      const saved = deserialize(bytes)
      if (saved.format !== format) return undefined
      const index = new SearchIndex<Field>(saved.weights)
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
    return serialize({ format, weights: this.#weights, ids, lengths, terms: terms.join(' '), packed })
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
      const words = wordsOf([document[field] ?? ''].flat().join('\n'))
      this.#lengths.push(words.length)
      for (const word of words) {
        const term = this.#stems.get(word) ?? termOf(word)
        this.#stems.set(word, term)
        const list = this.#postings.growing(term)
        const last = list.length - 1
        const counted = list[last - 1] === number && (list[last] as number) % 2 ** fieldBits === at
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
  }

  /** The best matches, best first. Equals come in the order that they were added. */
  search(query: string, { limit = 10, filter }: SearchOptions = {}): Hit[] {
    const sums = new Float64Array(this.#ids.length)
    const rarities = [...new Set(wordsOf(query).map(termOf))].map((term) => this.#score(term, sums))
    // No document holds every word of a long query, so each further word is asked of it less.
    const whole = rarities
      .sort((a, b) => b - a)
      .reduce((sum, rarity, at) => sum + rarity * Math.min(1, 4 / (at + 1)), 0)
    const found: number[] = []
    for (let number = 0; number < sums.length; number++) if ((sums[number] as number) > 0) found.push(number)
    return best(found, sums, limit, (number) => !filter || filter(this.#ids[number] as string)).map((number) => ({
      id: this.#ids[number] as string,
      score: Math.tanh((sums[number] as number) / whole),
    }))
  }

  /** Adds one term's share to each document's sum, and returns how rare the term is. */
  #score(term: string, sums: Float64Array): number {
    const list = this.#postings.get(term)
    this.#worth ??= this.#occurrenceWorth()
    const worth = this.#worth
    const width = this.#fields.length
    let holders = 0
    for (let at = 0; at < list.length; at += 2) {
      if (list[at] !== list[at + 2] && this.#ids[list[at] as number] !== null) holders++
    }
    const rarity = Math.log(1 + (this.size - holders + 0.5) / (Math.max(holders, 1) + 0.5))
    for (let at = 0, count = 0; at < list.length; at += 2) {
      const number = list[at] as number
      const entry = list[at + 1] as number
      count += (entry >>> fieldBits) * (worth[number * width + (entry % 2 ** fieldBits)] as number)
      if (list[at + 2] === number) continue
      ;(sums[number] as number) += (rarity * count * (saturation + 1)) / (count + saturation)
      count = 0
    }
    return rarity
  }

  /** What one occurrence counts for in each field of each document: the field's weight, less in a long one. */
  #occurrenceWorth(): Float32Array {
    const width = this.#fields.length
    const worth = new Float32Array(this.#lengths.length)
    for (const [at, field] of this.#fields.entries()) {
      const cells = [...this.#numbers.values()]
        .map((number) => number * width + at)
        .filter((cell) => this.#lengths[cell])
      const mean = cells.reduce((sum, cell) => sum + (this.#lengths[cell] as number), 0) / cells.length
      for (const cell of cells) {
        worth[cell] =
          this.#weights[field] / (1 - lengthDamping + (lengthDamping * (this.#lengths[cell] as number)) / mean)
      }
    }
    return worth
  }
}

/** The `limit` highest that pass, without sorting all the rest. */
function best(found: number[], sums: Float64Array, limit: number, passes: (number: number) => boolean): number[] {
  const ranked = (numbers: number[]) =>
    numbers.sort((a, b) => (sums[b] as number) - (sums[a] as number) || a - b).slice(0, limit)
  let kept: number[] = []
  let floor = 0
  for (const number of found) {
    if ((sums[number] as number) <= floor || !passes(number)) continue
    if (kept.push(number) < 2 * limit + 32) continue
    kept = ranked(kept)
    floor = sums[kept.at(-1) as number] as number
  }
  return ranked(kept)
}
