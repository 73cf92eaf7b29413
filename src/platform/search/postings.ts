/** Each term's occurrences: a flat list of numbers, kept packed until a term gains more. */
export class Postings {
  readonly #terms: string[]
  readonly #packed: Uint32Array
  readonly #grown = new Map<string, number[]>()

  /** `packed` starts with where each of the sorted `terms`' lists begins, and where the last one ends. */
  constructor(terms: string[] = [], packed: Uint32Array = Uint32Array.of(1)) {
    this.#terms = terms
    this.#packed = packed
  }

  get(term: string): ArrayLike<number> {
    const grown = this.#grown.get(term)
    if (grown) return grown
    let low = 0
    for (let high = this.#terms.length; low < high; ) {
      const middle = (low + high) >>> 1
      if ((this.#terms[middle] as string) < term) low = middle + 1
      else high = middle
    }
    return this.#terms[low] === term ? this.#packed.subarray(this.#packed[low], this.#packed[low + 1]) : []
  }

  growing(term: string): number[] {
    let list = this.#grown.get(term)
    if (!list) {
      list = Array.from(this.get(term))
      this.#grown.set(term, list)
    }
    return list
  }

  pack(): { terms: string[]; packed: Uint32Array } {
    const terms = [...new Set([...this.#terms, ...this.#grown.keys()])].sort()
    const lists = terms.map((term) => this.get(term))
    let end = terms.length + 1
    const packed = new Uint32Array(lists.reduce((sum, list) => sum + list.length, end))
    for (const [at, list] of lists.entries()) {
      packed[at] = end
      packed.set(list, end)
      end += list.length
    }
    packed[terms.length] = end
    return { terms, packed }
  }
}
