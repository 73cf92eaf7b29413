import type { Context } from '../../core/operation.ts'
import type { SearchIndex } from '../../platform/search.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { entriesWhere } from './entries.ts'
import { trackRecord } from './outcomes.ts'
import { addBundled } from './seed/bundled.ts'
import type { Match, Mode, Outcomes, StoredEntry } from './shapes.ts'
import { textIndex } from './text-index.ts'

const weights = { text: 0.35, nodes: 0.3, outcome: 0.2, deploys: 0.15 }
/** How far a cluster's success can raise or lower a score. */
const clusterSwing = 0.1
/** So many of the best by text are weighed by the other signals. */
const candidates = 50
const directLikeness = 0.75
const referenceScore = 0.3

const typeOf = (feature: string) => feature.split(':')[0] as string

/** Jaccard's measure, in which each member counts by its weight. */
function overlap(a: Set<string>, b: Set<string>, weightOf: (member: string) => number): number {
  let [shared, all] = [0, 0]
  for (const member of new Set([...a, ...b])) {
    all += weightOf(member)
    if (a.has(member) && b.has(member)) shared += weightOf(member)
  }
  return all > 0 ? shared / all : 0
}

const featuresIn = (nodes: string[]) => new Set([...nodes, ...nodes.map(typeOf)])

function nodeLikeness(index: SearchIndex, expected: string[]): (entry: StoredEntry) => number {
  const rarities = new Map<string, number>()
  const rarity = (feature: string) => {
    const type = typeOf(feature)
    const known = rarities.get(type) ?? Math.log(1 + index.size / (1 + index.holders(index.termsOf(type)[0] ?? '')))
    rarities.set(type, known)
    return known
  }
  const wanted = featuresIn(expected)
  return ({ nodes }) => overlap(wanted, featuresIn(nodes), rarity)
}

/** Starts at a half. Builds that drew on the entry move it by how few attempts they took, and so does its trial. */
function outcomeOf({ direct, reference, firstTry, meanAttempts = 1 }: Outcomes, trial: StoredEntry['trial']): number {
  const uses = direct + reference
  return (1 + (firstTry + uses / meanAttempts) / 2 + (trial?.ok ? 1 : 0)) / (2 + uses + (trial ? 1 : 0))
}

/** Whether the request has nearly the same words as one that the entry answered, or as its title. */
function isNearlySame(index: SearchIndex, words: Set<string>, entry: StoredEntry): boolean {
  return [entry.request, ...(entry.otherRequests ?? []), entry.description, entry.name].some(
    (text) => text && overlap(words, new Set(index.termsOf(text)), () => 1) >= directLikeness,
  )
}

/** The entries most like a request, best first. `expected` is the fingerprint that the request seems to call for. */
export async function retrieve(context: Context, catalog: Catalog, request: string, expected: string[], limit: number) {
  await addBundled(context, catalog)
  const index = textIndex(context)
  const hits = new Map(index.search(request, { limit: candidates }).map(({ id, score }) => [id, score]))
  const record = trackRecord(context)
  const likeness = nodeLikeness(index, expected)
  const words = new Set(index.termsOf(request))
  const matches = entriesWhere(context, 'id IN (SELECT value FROM json_each(?))', JSON.stringify([...hits.keys()])).map(
    (stored): Match => {
      const entry = record.withOutcomes(stored)
      const signals = {
        text: hits.get(entry.id) ?? 0,
        nodes: likeness(entry),
        outcome: outcomeOf(entry.outcomes, entry.trial),
        deploys: entry.deploys / (entry.deploys + 2),
        cluster: record.clusterSuccess(entry.cluster),
      }
      const relevance = weights.text * signals.text + weights.nodes * signals.nodes
      const sum = relevance + weights.outcome * signals.outcome + weights.deploys * signals.deploys
      const score = Math.min(1, sum * (1 + clusterSwing * (2 * signals.cluster - 1)))
      const mode: Mode = isNearlySame(index, words, entry)
        ? 'direct'
        : relevance >= referenceScore
          ? 'reference'
          : 'scratch'
      return { ...entry, score, mode, signals }
    },
  )
  const isDirect = ({ mode }: Match) => Number(mode === 'direct')
  return matches.sort((a, b) => isDirect(b) - isDirect(a) || b.score - a.score).slice(0, limit)
}
