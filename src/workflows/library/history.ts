import type { Scope } from '../../core/services.ts'
import { allBuilds, type Build, dayMs } from './builds.ts'
import { analyse } from './patterns.ts'
import type { HistoryPoint, Pattern } from './shapes.ts'
import { buildStore } from './store.ts'
import { writePatterns } from './telemetry.ts'

/** Analyses the builds after an attempt, and keeps a summary beside its build. */
export function notePatterns(scope: Scope, { id }: Build): void {
  const analysis = analyse(allBuilds(scope))
  const those = (test: (pattern: Pattern) => boolean) => analysis.patterns.filter(test).length
  const point: HistoryPoint = {
    time: new Date().toISOString(),
    builds: analysis.builds,
    firstTryRate: analysis.firstTryRate,
    draft: those(({ state }) => state === 'draft'),
    confirmed: those(({ state }) => state === 'confirmed'),
    resolved: those(({ state }) => state === 'resolved'),
    regressed: those(({ regressed }) => regressed),
  }
  scope.use(buildStore)?.run('UPDATE library_builds SET point = ? WHERE id = ?', JSON.stringify(point), id)
  writePatterns(scope, analysis, point)
}

export function patternsWithHistory(scope: Scope, days: number) {
  const rows = scope
    .use(buildStore)
    ?.all<{ point: string }>(
      "SELECT point FROM library_builds WHERE point IS NOT NULL AND time >= ? ORDER BY point ->> 'time'",
      Date.now() - days * dayMs,
    )
  const history: HistoryPoint[] = rows?.map(({ point }) => JSON.parse(point)) ?? []
  return { ...analyse(allBuilds(scope), days), history }
}
