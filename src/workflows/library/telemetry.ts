import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { type Scope, service } from '../../core/services.ts'
import { writeFile } from '../../platform/files.ts'
import { folders } from '../../platform/folders.ts'
import { redact } from '../../platform/secrets.ts'
import { dayMs } from './builds.ts'
import { librarySettings } from './settings.ts'
import type { Analysis, HistoryPoint } from './shapes.ts'

const keptDays = 90
const longestHistory = 2 ** 20

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10)

/** Undefined while telemetry is off. */
const telemetryFolder = service((scope) => {
  const { telemetry } = scope.use(librarySettings)
  if (!telemetry) return undefined
  const folder = telemetry === true ? join(scope.use(folders).data, 'telemetry') : resolve(telemetry)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const oldest = dayOf(Date.now() - keptDays * dayMs)
  for (const name of readdirSync(folder)) {
    const [, day = oldest] = /^flowjig-(\d{4}-\d\d-\d\d)\.jsonl$/.exec(name) ?? []
    if (day < oldest) rmSync(join(folder, name), { force: true })
  }
  return folder
})

/** One write for each line, so that the lines of several processes never mix. */
const append = (path: string, line: object) =>
  appendFileSync(path, `${JSON.stringify({ version: 1, ...line })}\n`, { mode: 0o600 })

export function writeEvent(scope: Scope, event: string, fields: object): void {
  const folder = scope.use(telemetryFolder)
  const now = Date.now()
  if (folder)
    append(join(folder, `flowjig-${dayOf(now)}.jsonl`), { timestamp: new Date(now), event, ...redact(fields) })
}

export function writePatterns(scope: Scope, analysis: Analysis, point: HistoryPoint): void {
  const folder = scope.use(telemetryFolder)
  if (!folder) return
  writeFile(join(folder, 'patterns.json'), `${JSON.stringify(analysis, null, 2)}\n`, { mode: 0o600 })
  const history = join(folder, 'pattern-history.jsonl')
  append(history, point)
  if (statSync(history).size > longestHistory) renameSync(history, join(folder, 'pattern-history.old.jsonl'))
}
