import type { Context } from '../../core/operation.ts'
import type { SearchIndex } from '../../platform/search.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { entriesWhere } from './entries.ts'
import { trackRecord } from './outcomes.ts'
import { typeIn } from './profile.ts'
import { addBundled } from './seed/bundled.ts'
import type { Match, Mode, Outcomes, StoredEntry } from './shapes.ts'
import { withSynonyms } from './synonyms.ts'
import { textIndex } from './text-index.ts'

/** History settles near ties. Any more, and a much-used entry outranks the right one: see the benchmark. */
const usualWeights = { text: 0.7, nodes: 0.18, outcome: 0.07, deploys: 0.05 }
/** How far a cluster's success can raise or lower a score. */
const clusterSwing = 0.05
/** So many of the best by text are weighed by the other signals. */
const candidates = 50
/** A request names only some of the nodes that it takes, so one that it does not name counts against an entry less. */
const unaskedShare = 0.3
/** A large workflow holds some words of any request, and makes a poor example. */
const sizePenalty = 0.07
const directLikeness = 0.7
const referenceRelevance = 0.3

export function scoreOf({ text, nodes, outcome, deploys, cluster }: Match['signals'], weights = usualWeights): number {
  const sum = weights.text * text + weights.nodes * nodes + weights.outcome * outcome + weights.deploys * deploys
  return Math.min(1, sum * (1 + clusterSwing * (2 * cluster - 1)))
}

/** Jaccard's measure, in which each member counts by its weight. */
function overlap(a: Set<string>, b: Set<string>, weightOf: (member: string) => number): number {
  let [shared, all] = [0, 0]
  for (const member of new Set([...a, ...b])) {
    all += weightOf(member)
    if (a.has(member) && b.has(member)) shared += weightOf(member)
  }
  return all > 0 ? shared / all : 0
}

const featuresIn = (nodes: string[]) => new Set([...nodes, ...nodes.map(typeIn)])

/** A rare node says more than a common one. */
function nodeLikeness(index: SearchIndex, expected: string[]): (entry: StoredEntry) => number {
  const wanted = featuresIn(expected)
  const weights = new Map<string, number>()
  const weightOf = (feature: string) => {
    if (!weights.has(feature)) {
      const rarity = Math.log(1 + index.size / (1 + index.holders(index.termsOf(typeIn(feature))[0] ?? '')))
      weights.set(feature, rarity * (wanted.has(feature) ? 1 : unaskedShare))
    }
    return weights.get(feature) as number
  }
  return ({ nodes }) => overlap(wanted, featuresIn(nodes), weightOf)
}

/** Starts at a half. Builds that drew on the entry move it by how few attempts they took, and so does its trial. */
function outcomeOf({ direct, reference, firstTry, meanAttempts = 1 }: Outcomes, trial: StoredEntry['trial']): number {
  const uses = direct + reference
  return (1 + (firstTry + uses / meanAttempts) / 2 + (trial?.ok ? 1 : 0)) / (2 + uses + (trial ? 1 : 0))
}

/** The entries most like a request, best first. `expected` is the fingerprint that the request seems to call for. */
export async function retrieve(context: Context, catalog: Catalog, request: string, expected: string[], limit: number) {
  await addBundled(context, catalog)
  const index = textIndex(context)
  const hits = new Map(index.search(withSynonyms(request), { limit: candidates }).map(({ id, score }) => [id, score]))
  const record = trackRecord(context)
  const likeness = nodeLikeness(index, expected)
  // Another hour or amount makes no other workflow.
  const wordsOf = (text: string) => new Set(index.termsOf(text).filter((term) => !/^\d/.test(term)))
  const words = wordsOf(request)
  // A text much longer than the request cannot be nearly the same, and is not worth splitting.
  const isNearlySame = (text = '') =>
    text.length < 2 * request.length + 20 && overlap(words, wordsOf(text), () => 1) >= directLikeness

  // The mode says how alike two things are, so history has no part in it: a new entry can be a direct match.
  function modeOf(entry: StoredEntry, { text, nodes }: Match['signals']): Mode {
    if ([entry.request, entry.description, entry.name, ...(entry.otherRequests ?? [])].some(isNearlySame))
      return 'direct'
    return (text + nodes) / 2 >= referenceRelevance ? 'reference' : 'scratch'
  }

  const found = entriesWhere(context, 'id IN (SELECT value FROM json_each(?))', JSON.stringify([...hits.keys()]))
  const matches = found.map((stored): Match => {
    const entry = record.withOutcomes(stored)
    const signals = {
      text: (hits.get(entry.id) ?? 0) * Math.max(1, entry.nodes.length) ** -sizePenalty,
      nodes: likeness(entry),
      outcome: outcomeOf(entry.outcomes, entry.trial),
      deploys: entry.deploys / (entry.deploys + 2),
      cluster: record.clusterSuccess(entry.cluster),
    }
    return { ...entry, score: scoreOf(signals), mode: modeOf(entry, signals), signals }
  })
  const isDirect = ({ mode }: Match) => Number(mode === 'direct')
  return matches.sort((a, b) => isDirect(b) - isDirect(a) || b.score - a.score).slice(0, limit)
}
