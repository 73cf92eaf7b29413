import { type Scope, service } from '../../core/services.ts'
import { allBuilds, type Build, isFirstTry, rulesOf, tally } from './builds.ts'
import type { Entry, StoredEntry } from './shapes.ts'

function grouped(builds: readonly Build[], keysOf: (build: Build) => string[]): Map<string, Build[]> {
  const groups = new Map<string, Build[]>()
  for (const build of builds) {
    for (const key of keysOf(build)) {
      const group = groups.get(key) ?? []
      groups.set(key, group)
      group.push(build)
    }
  }
  return groups
}

/** How the builds on record went, by the entries that they drew on and by the clusters that they made. */
class TrackRecord {
  readonly #byEntry: Map<string, Build[]>
  readonly #byCluster: Map<string, Build[]>

  constructor(builds: readonly Build[]) {
    this.#byEntry = grouped(builds, ({ retrieved, sources }) => [...new Set([...retrieved, ...sources])])
    this.#byCluster = grouped(builds, ({ cluster }) => (cluster ? [cluster] : []))
  }

  withOutcomes(entry: StoredEntry): Entry {
    const retrievals = this.#byEntry.get(entry.id) ?? []
    const uses = retrievals.filter(({ sources, attempts }) => attempts.length > 0 && sources.includes(entry.id))
    const direct = uses.filter(({ mode, sources }) => mode === 'direct' && sources[0] === entry.id).length
    const attempts = uses.reduce((sum, build) => sum + build.attempts.length, 0)
    return {
      ...entry,
      outcomes: {
        retrievals: retrievals.length,
        direct,
        reference: uses.length - direct,
        firstTry: uses.filter(isFirstTry).length,
        meanAttempts: uses.length > 0 ? attempts / uses.length : undefined,
        failedRules: tally(uses.flatMap(rulesOf)),
      },
    }
  }

  /** The share that were right at the first try. It starts at a half, and a few builds move it only part of the way. */
  clusterSuccess(cluster: string): number {
    const builds = this.#byCluster.get(cluster) ?? []
    return (builds.filter(isFirstTry).length + 1) / (builds.length + 2)
  }
}

const records = service(() => new WeakMap<readonly Build[], TrackRecord>())

export function trackRecord(scope: Scope): TrackRecord {
  const builds = allBuilds(scope)
  const record = scope.use(records).get(builds) ?? new TrackRecord(builds)
  scope.use(records).set(builds, record)
  return record
}
