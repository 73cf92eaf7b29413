import { hostname } from 'node:os'
import { join } from 'node:path'
import type { Scope } from '../../core/services.ts'
import { type Database, tables } from '../../platform/database.ts'
import { folders } from '../../platform/folders.ts'
import { macroSettings } from '../settings.ts'
import type { Macros, Row, Run, RunFilter, RunStore } from './run.ts'
import { SecretEntries } from './secret-entries.ts'
import { type Logged, logLength, readLog, removeLog, StepLog } from './step-log.ts'

const runTables = tables('runs', [
  `CREATE TABLE runs (
     n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, macro TEXT NOT NULL, status TEXT NOT NULL,
     turn INTEGER NOT NULL, host TEXT NOT NULL, pid INTEGER NOT NULL, beat INTEGER NOT NULL,
     cancelled INTEGER NOT NULL DEFAULT 0, copied INTEGER NOT NULL DEFAULT 0, run TEXT NOT NULL);
   CREATE INDEX runs_by_beat ON runs (beat);
   CREATE TABLE run_macros (run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE, macros TEXT NOT NULL);
   CREATE TABLE run_steps (
     run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, key TEXT NOT NULL, began INTEGER NOT NULL,
     secret INTEGER NOT NULL, shown TEXT NOT NULL, UNIQUE (run, key));`,
])

const numbered = '(SELECT n FROM runs WHERE id = ?)'
const rowsAtOnce = 20

/**
 * Runs in SQLite. Whoever reads a run first copies in what its log has gained, so that every process sees every step.
 * It also keeps which process has each run, so that any other can tell a dead one.
 */
export class SqliteStore implements RunStore {
  readonly #database: Database
  readonly #folder: string
  readonly #secrets: SecretEntries
  readonly #keptMs: number
  readonly #logs = new Map<string, StepLog>()
  #began = 0

  constructor(scope: Scope) {
    this.#database = scope.use(runTables)
    this.#folder = join(scope.use(folders).data, 'running')
    this.#secrets = new SecretEntries(this.#folder)
    this.#keptMs = scope.use(macroSettings).runDays * 86_400_000
  }

  create(run: Run, macros: Macros): void {
    const now = Date.now()
    this.#database.transaction(() => {
      const old = 'DELETE FROM runs WHERE beat < ? RETURNING id, turn'
      for (const { id, turn } of this.#database.all<{ id: string; turn: number }>(old, now - this.#keptMs)) {
        removeLog(this.#logPath(id, turn))
        this.forgetSecrets(id)
      }
      const { lastInsertRowid } = this.#database.run(
        'INSERT INTO runs (id, macro, status, turn, host, pid, beat, run) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        ...[run.runId, run.macro, run.status, run.turn, hostname(), process.pid, now, JSON.stringify(run)],
      )
      this.#database.run('INSERT INTO run_macros VALUES (?, ?)', Number(lastInsertRowid), JSON.stringify(macros))
    })
  }

  /** Keeps the run's entries in a log for as long as `work` lasts. */
  async logging(run: Run, work: () => Promise<void>): Promise<void> {
    const path = this.#logPath(run.runId, run.turn)
    const log = new StepLog(path)
    this.#logs.set(run.runId, log)
    try {
      await work()
    } finally {
      this.#logs.delete(run.runId)
      log.close()
      this.#catchUp(run.runId)
      this.#database.transaction(() => removeLog(path))
    }
  }

  update(run: Run): void {
    const sql = 'UPDATE runs SET status = ?, run = ? WHERE id = ? AND turn = ?'
    this.#database.run(sql, run.status, JSON.stringify(run), run.runId, run.turn)
  }

  run(runId: string): Run | undefined {
    const row = this.#database.get<{ run: string }>('SELECT run FROM runs WHERE id = ?', runId)
    return row && JSON.parse(row.run)
  }

  macros(runId: string): Macros {
    const row = this.#database.get<{ macros: string }>(`SELECT macros FROM run_macros WHERE run = ${numbered}`, runId)
    return JSON.parse(row?.macros ?? '{}')
  }

  list({ macro, status, limit, offset }: RunFilter): Run[] {
    const sql = `SELECT run FROM runs WHERE macro = coalesce(?, macro) AND status = coalesce(?, status)
                 ORDER BY n DESC LIMIT ? OFFSET ?`
    return this.#database.all<{ run: string }>(sql, macro, status, limit, offset).map((row) => JSON.parse(row.run))
  }

  write(runId: string, { key, shown, whole }: Row): void {
    this.#began = Math.max(this.#began + 1, Date.now() * 1000)
    const entry = { key, began: this.#began, shown, secret: whole !== undefined }
    if (whole) this.#secrets.write(runId, key, whole)
    const log = this.#logs.get(runId)
    if (log) log.append(entry)
    else this.#insert(this.#catchUp(runId), [entry])
  }

  read(runId: string, key: string, part: 'shown' | 'whole'): string | undefined {
    const sql = 'SELECT secret, shown FROM run_steps WHERE run = ? AND key = ?'
    const row = this.#database.get<{ secret: number; shown: string }>(sql, this.#catchUp(runId), key)
    return (part === 'whole' && row?.secret && this.#secrets.read(runId, key)) || row?.shown
  }

  trace(runId: string, { offset, limit }: { offset: number; limit: number }) {
    const n = this.#catchUp(runId)
    const steps = `FROM run_steps WHERE run = ? AND key > ''`
    const page = `SELECT shown FROM run_steps WHERE rowid IN (SELECT rowid ${steps} ORDER BY began LIMIT ? OFFSET ?)
                  ORDER BY began`
    return {
      total: this.#database.get<{ total: number }>(`SELECT count(*) AS total ${steps}`, n)?.total ?? 0,
      rows: this.#database.all<{ shown: string }>(page, n, limit, offset).map(({ shown }) => shown),
    }
  }

  forgetSecrets(runId: string): void {
    this.#secrets.forget(runId)
  }

  claim({ runId, turn }: Run): boolean {
    const sql = `UPDATE runs SET turn = ?1, host = ?2, pid = ?3, beat = ?4, cancelled = 0, copied = 0
                 WHERE id = ?5 AND turn < ?1`
    const claimed = this.#database.transaction(() => {
      this.#catchUp(runId)
      return this.#database.run(sql, turn, hostname(), process.pid, Date.now(), runId).changes === 1
    })
    if (claimed) removeLog(this.#logPath(runId, turn - 1))
    return claimed
  }

  /** False once the run is to be cancelled, or another process has taken it over. */
  beat({ runId, turn }: Run): boolean {
    this.#catchUp(runId)
    const sql = 'UPDATE runs SET beat = ? WHERE id = ? AND turn = ? AND NOT cancelled'
    return this.#database.run(sql, Date.now(), runId, turn).changes === 1
  }

  requestCancel({ runId }: Run): void {
    this.#database.run('UPDATE runs SET cancelled = 1 WHERE id = ?', runId)
  }

  owner({ runId }: Run): { host: string; pid: number; beat: number } | undefined {
    return this.#database.get('SELECT host, pid, beat FROM runs WHERE id = ?', runId)
  }

  #logPath(runId: string, turn: number): string {
    return join(this.#folder, `${runId}-${turn}.log`)
  }

  /** Gives the run's number. */
  #catchUp(runId: string): number {
    const position = () => {
      const sql = 'SELECT n, turn, copied FROM runs WHERE id = ?'
      const { n = 0, turn = 0, copied = 0 } = this.#database.get<Record<string, number>>(sql, runId) ?? {}
      return { n, copied, path: this.#logPath(runId, turn) }
    }
    const seen = position()
    if (logLength(seen.path) <= seen.copied) return seen.n
    return this.#database.transaction(() => {
      const { n, copied, path } = position()
      const { entries, end } = readLog(path, copied)
      this.#insert(n, entries)
      this.#database.run('UPDATE runs SET copied = ? WHERE n = ?', end, n)
      return n
    })
  }

  #insert(n: number, entries: Logged[]): void {
    for (let at = 0; at < entries.length; at += rowsAtOnce) {
      const rows = entries.slice(at, at + rowsAtOnce)
      this.#database.run(
        `INSERT INTO run_steps VALUES ${rows.map(() => '(?, ?, ?, ?, ?)')}
         ON CONFLICT DO UPDATE SET shown = excluded.shown, secret = excluded.secret`,
        ...rows.flatMap(({ key, began, secret, shown }) => [n, key, began, secret, shown]),
      )
    }
  }
}
