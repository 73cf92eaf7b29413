import { hostname } from 'node:os'
import type { Scope } from '../../core/services.ts'
import { type Database, type SqlValue, tables } from '../../platform/database.ts'
import { macroSettings } from '../settings.ts'
import type { Macros, Row, Run, RunFilter, RunStore } from './run.ts'

const runTables = tables('runs', [
  `CREATE TABLE runs (
     n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, macro TEXT NOT NULL, status TEXT NOT NULL, started INTEGER NOT NULL,
     turn INTEGER NOT NULL, host TEXT NOT NULL, pid INTEGER NOT NULL, beat INTEGER NOT NULL,
     cancelled INTEGER NOT NULL DEFAULT 0, run TEXT NOT NULL);
   CREATE INDEX runs_by_start ON runs (started);
   CREATE TABLE run_macros (run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE, macros TEXT NOT NULL);
   CREATE TABLE run_steps (
     run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, key TEXT NOT NULL, began INTEGER NOT NULL,
     shown TEXT NOT NULL, whole TEXT, PRIMARY KEY (run, key)) WITHOUT ROWID;`,
])

const numbered = '(SELECT n FROM runs WHERE id = ?)'

const writing = (rows: number) =>
  `INSERT INTO run_steps VALUES ${Array(rows).fill(`(${numbered}, ?, ?, ?, ?)`)}
   ON CONFLICT DO UPDATE SET shown = excluded.shown, whole = excluded.whole`
const [writeOne, writeTwo] = [writing(1), writing(2)]

/** Besides the journal it keeps which process has each run, so that any other can tell a dead one. */
export class SqliteStore implements RunStore {
  readonly #database: Database
  readonly #keptMs: number
  #held?: SqlValue[]
  #flusher?: NodeJS.Immediate
  #began = 0

  constructor(scope: Scope) {
    this.#database = scope.use(runTables)
    this.#keptMs = scope.use(macroSettings).runDays * 86_400_000
  }

  create(run: Run, macros: Macros): void {
    const now = Date.now()
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM runs WHERE started < ?1 AND beat < ?1', now - this.#keptMs)
      const { lastInsertRowid } = this.#database.run(
        'INSERT INTO runs (id, macro, status, started, turn, host, pid, beat, run) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
        ...[
          run.runId,
          run.macro,
          run.status,
          run.startedAt,
          run.turn,
          hostname(),
          process.pid,
          now,
          JSON.stringify(run),
        ],
      )
      this.#database.run('INSERT INTO run_macros VALUES (?, ?)', Number(lastInsertRowid), JSON.stringify(macros))
    })
  }

  update(run: Run): void {
    this.#flush()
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

  /** A commit is most of a step's cost, so a step's end shares one with the next step's start, if that comes at once. */
  write(runId: string, { key, shown, whole, ends }: Row): void {
    this.#began = Math.max(this.#began + 1, Date.now() * 1000)
    const values = [runId, key, this.#began, shown, whole]
    if (this.#held || !ends) {
      this.#database.run(this.#held ? writeTwo : writeOne, ...(this.#held ?? []), ...values)
      this.#held = undefined
    } else {
      this.#held = values
      this.#flusher ??= setImmediate(() => {
        this.#flusher = undefined
        try {
          this.#flush()
        } catch {
          // It is still held, so the run's next use of the store meets the same fault.
        }
      })
    }
  }

  #flush(): void {
    if (this.#held) this.#database.run(writeOne, ...this.#held)
    this.#held = undefined
  }

  read(runId: string, key: string, part: 'shown' | 'whole'): string | undefined {
    this.#flush()
    const sql = `SELECT coalesce(${part}, shown) AS json FROM run_steps WHERE run = ${numbered} AND key = ?`
    return this.#database.get<{ json: string }>(sql, runId, key)?.json
  }

  trace(runId: string, { offset, limit }: { offset: number; limit: number }) {
    this.#flush()
    const steps = `FROM run_steps WHERE run = ${numbered} AND key > ''`
    const page = `SELECT shown ${steps} AND key IN (SELECT key ${steps} ORDER BY began LIMIT ? OFFSET ?) ORDER BY began`
    return {
      total: this.#database.get<{ total: number }>(`SELECT count(*) AS total ${steps}`, runId)?.total ?? 0,
      rows: this.#database.all<{ shown: string }>(page, runId, runId, limit, offset).map(({ shown }) => shown),
    }
  }

  forgetSecrets(runId: string): void {
    this.#flush()
    this.#database.run(`UPDATE run_steps SET whole = NULL WHERE run = ${numbered} AND whole IS NOT NULL`, runId)
  }

  claim({ runId, turn }: Run): boolean {
    const sql = 'UPDATE runs SET turn = ?1, host = ?2, pid = ?3, beat = ?4, cancelled = 0 WHERE id = ?5 AND turn < ?1'
    return this.#database.run(sql, turn, hostname(), process.pid, Date.now(), runId).changes === 1
  }

  /** False once the run is to be cancelled, or another process has taken it over. */
  beat({ runId, turn }: Run): boolean {
    const sql = 'UPDATE runs SET beat = ? WHERE id = ? AND turn = ? AND NOT cancelled'
    return this.#database.run(sql, Date.now(), runId, turn).changes === 1
  }

  requestCancel({ runId }: Run): void {
    this.#database.run('UPDATE runs SET cancelled = 1 WHERE id = ?', runId)
  }

  owner({ runId }: Run): { host: string; pid: number; beat: number } | undefined {
    return this.#database.get('SELECT host, pid, beat FROM runs WHERE id = ?', runId)
  }
}
