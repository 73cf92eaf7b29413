import { type Scope, service } from '../../core/services.ts'
import type { Mode } from './shapes.ts'
import { buildStore } from './store.ts'

export const dayMs = 86_400_000
const keptBuilds = 2000
const keptDays = 365

export interface Try {
  /** The workflow as it was written and as it was mended. Another call with one of these is the same attempt. */
  versions: string[]
  /** The first finding of each rule. */
  failed: { rule: string; example: string; blocking: boolean }[]
  valid: boolean
  trial?: { ok: boolean; error?: string }
}

/** What a prompt took from the library. */
export interface Guidance {
  mode: Mode
  topScore?: number
  /** The best matches, and those of them that were shown. */
  retrieved: string[]
  sources: string[]
  warnedRules: string[]
  /** The nodes that the request seemed to call for. */
  expected: string[]
}

/** One request, and each attempt to answer it. */
export interface Build extends Guidance {
  id: string
  time: number
  request: string
  /** The model that Flowjig called. Without one, the caller wrote the workflow. */
  model?: string
  /** The session whose next checks, trials and deploys may be its attempts. */
  openIn?: string
  attempts: Try[]
  cluster?: string
  entry?: string
  workflowId?: string
}

export const isFirstTry = ({ attempts: [first, second] }: Build): boolean =>
  !second && first?.valid === true && first.trial?.ok !== false

export const rulesOf = ({ attempts }: Build): string[] => [
  ...new Set(attempts.flatMap(({ failed }) => failed.map(({ rule }) => rule))),
]

export function tally(keys: string[]): Record<string, number> {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return Object.fromEntries(counts)
}

export function saveBuild(scope: Scope, build: Build): void {
  const store = scope.use(buildStore)
  store?.transaction(() => {
    store.run(
      `INSERT OR REPLACE INTO library_builds (id, time, open_in, build, point)
       VALUES (?1, ?2, ?3, ?4, (SELECT point FROM library_builds WHERE id = ?1))`,
      build.id,
      build.time,
      build.openIn,
      JSON.stringify(build),
    )
    store.run(
      `DELETE FROM library_builds
       WHERE time < max(?, coalesce((SELECT time FROM library_builds ORDER BY time DESC LIMIT 1 OFFSET ?), 0))`,
      Date.now() - keptDays * dayMs,
      keptBuilds - 1,
    )
  })
}

/** The builds that this session has begun since then and not yet deployed, the latest first. */
export const openBuilds = (scope: Scope, session: string, since: number): Build[] =>
  scope
    .use(buildStore)
    ?.all<{ build: string }>(
      'SELECT build FROM library_builds WHERE open_in = ? AND time > ? ORDER BY time DESC, revision DESC LIMIT 20',
      session,
      since,
    )
    .map(({ build }) => JSON.parse(build)) ?? []

const loaded = service(() => ({ revision: 0, builds: [] as readonly Build[] }))

/** Every build on record, oldest first. It is the same list until one changes, so it can key what is derived. */
export function allBuilds(scope: Scope): readonly Build[] {
  const state = scope.use(loaded)
  const rows = scope
    .use(buildStore)
    ?.all<{ revision: number; build: string }>(
      'SELECT revision, build FROM library_builds WHERE revision > ? ORDER BY revision',
      state.revision,
    )
  const last = rows?.at(-1)
  if (!rows || !last) return state.builds
  const all: Build[] = [...state.builds, ...rows.map(({ build }) => JSON.parse(build))]
  const byId = new Map(all.map((build) => [build.id, build]))
  state.builds = [...byId.values()].sort((a, b) => a.time - b.time).slice(-keptBuilds)
  state.revision = last.revision
  return state.builds
}
