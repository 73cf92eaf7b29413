/** A text as the weights of its words, pairs of words and topics. */
export type Vector = Map<string, number>

export const increase = <Key>(sums: Map<Key, number>, key: Key, by: number) => sums.set(key, (sums.get(key) ?? 0) + by)

export function dot(a: Vector, b: Vector): number {
  let sum = 0
  for (const [feature, weight] of a) sum += weight * (b.get(feature) ?? 0)
  return sum
}

/** What a skill's texts have in common. It grows a little with their number, so that a skill in frequent use wins ties. */
export function profileOf(examples: Vector[]): Vector {
  const profile: Vector = new Map()
  for (const example of examples) for (const [feature, weight] of example) increase(profile, feature, weight)
  let squares = 4
  for (const [feature, sum] of profile) {
    profile.set(feature, sum ** 0.6)
    squares += sum ** 1.2
  }
  const length = squares ** 0.4
  for (const [feature, weight] of profile) profile.set(feature, weight / length)
  return profile
}

/** How far ahead of its nearest rival a skill should be on its own examples. */
const margin = 0.6
const step = 0.35
const passes = 2

/**
 * Tells apart the skills that have examples. It starts from their profiles, and then moves weight from
 * the nearest rival to the right skill wherever an example is a close call (a passive-aggressive classifier).
 */
export class Classifier {
  readonly names: string[]
  readonly #weights = new Map<string, Map<number, number>>()

  constructor(examples: Map<string, Vector[]>) {
    this.names = [...examples.keys()]
    const groups = [...examples.values()]
    for (const [skill, group] of groups.entries()) this.#add(skill, profileOf(group), 1)
    // Skills take turns, or the last to be trained would win.
    const turns = groups
      .flatMap((group, skill) => group.map((example, at) => ({ skill, example, turn: (at + 0.5) / group.length })))
      .sort((a, b) => a.turn - b.turn)
    for (let pass = 0; pass < passes; pass++) for (const { skill, example } of turns) this.#learn(skill, example)
  }

  /** How like each skill's examples a text is, in the order of `names`. */
  likeness(text: Vector): Float64Array {
    const sums = new Float64Array(this.names.length)
    for (const [feature, weight] of text) {
      this.#weights.get(feature)?.forEach((share, skill) => {
        sums[skill] = (sums[skill] as number) + weight * share
      })
    }
    return sums
  }

  #learn(skill: number, example: Vector): void {
    const scores = this.likeness(example)
    const own = scores[skill] as number
    scores[skill] = 0
    const rival = Math.max(...scores)
    const shortfall = margin - (own - rival)
    if (rival <= 0 || shortfall <= 0) return
    this.#add(skill, example, step * shortfall)
    this.#add(scores.indexOf(rival), example, -step * shortfall)
  }

  #add(skill: number, vector: Vector, times: number): void {
    for (const [feature, weight] of vector) {
      const shares = this.#weights.get(feature) ?? new Map<number, number>()
      this.#weights.set(feature, increase(shares, skill, weight * times))
    }
  }
}
