import type { Scope } from '../core/services.ts'
import { storable } from './picks.ts'
import type { Route } from './schemas.ts'
import { rounded } from './search.ts'
import { skillSettings } from './settings.ts'
import { store } from './store.ts'

const keptDecisions = 10_000

export type Decision = Omit<Route, 'rules'> & { at: string; query: string; confirmed?: string }

export function record(scope: Scope, query: string, { rules: _, ...route }: Route): void {
  if (!scope.use(skillSettings).decisionTrail) return
  const db = scope.use(store)
  db.transaction(() => {
    const sql = 'INSERT INTO skill_decisions (at, query, route) VALUES (?, ?, ?)'
    const { lastInsertRowid } = db.run(sql, Date.now(), storable(query), JSON.stringify(route))
    db.run('DELETE FROM skill_decisions WHERE id <= ?', Number(lastInsertRowid) - keptDecisions)
  })
}

/** The latest decisions, oldest first. */
export function decisions(
  scope: Scope,
  { days, limit = keptDecisions }: { days?: number; limit?: number },
): Decision[] {
  const rows = scope.use(store).all<{ at: number; query: string; route: string; name: string | null }>(
    `SELECT d.at, query, route, name FROM skill_decisions d LEFT JOIN skill_picks USING (query)
     WHERE d.at >= ? ORDER BY d.id DESC LIMIT ?`,
    days ? Date.now() - days * 86_400_000 : 0,
    limit,
  )
  return rows.reverse().map(({ at, query, route, name }) => ({
    at: new Date(at).toISOString(),
    query,
    ...JSON.parse(route),
    ...(name && { confirmed: name }),
  }))
}

/** How often each name occurs and its mean value, commonest first. */
function tally(pairs: [string, number][], limit: number) {
  const groups = new Map<string, { count: number; sum: number }>()
  for (const [name, value] of pairs) {
    const { count, sum } = groups.get(name) ?? { count: 0, sum: 0 }
    groups.set(name, { count: count + 1, sum: sum + value })
  }
  return [...groups]
    .map(([name, { count, sum }]) => ({ name, count, mean: rounded(sum / count) }))
    .sort((a, b) => b.count - a.count)
    .slice(0, limit)
}

export function report(scope: Scope, { days, limit }: { days?: number; limit: number }) {
  const all = decisions(scope, { days })
  const mainOf = ({ skills, fits }: Decision) => (fits ? skills.toSorted((a, b) => b.score - a.score)[0] : undefined)
  const scoreOf = (decision: Decision) => mainOf(decision)?.score ?? 0
  const confirmed = all.filter((decision) => decision.confirmed)
  const pathOf = ({ skills }: Decision) => skills.map(({ name }) => name).join(' > ') || '(none)'
  return {
    decisions: all.length,
    unmatched: all.filter(({ fits }) => !fits).length,
    confirmed: confirmed.length,
    corrected: confirmed.filter((decision) => decision.confirmed !== mainOf(decision)?.name).length,
    skills: tally(
      all.flatMap(({ skills }) => skills.map(({ name, score }): [string, number] => [name, score])),
      limit,
    ),
    routes: tally(
      all.map((decision) => [pathOf(decision), scoreOf(decision)]),
      limit,
    ),
    modes: tally(
      all.map((decision) => [decision.mode, scoreOf(decision)]),
      limit,
    ),
    penalties: tally(
      all.flatMap(({ penalties }) => penalties.map(({ name, penalty }): [string, number] => [name, penalty])),
      limit,
    ),
  }
}
