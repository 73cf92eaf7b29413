import { mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type Sqlite from 'libsql'
import { FlowjigError } from '../core/errors.ts'
import { type Service, service } from '../core/services.ts'
import { folders } from './folders.ts'

export type SqlValue = string | number | boolean | Buffer | null | undefined

// libsql aborts the process when it is handed a boolean.
const bindable = (values: SqlValue[]) => values.map((value) => (typeof value === 'boolean' ? +value : (value ?? null)))

/** One SQLite file, shared safely by several processes. */
export class Database {
  readonly #sqlite: Sqlite.Database
  readonly #statements = new Map<string, Sqlite.Statement>()

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    // Loaded here, so that commands which store nothing do not pay for the native module.
    const open: typeof Sqlite = createRequire(import.meta.url)('libsql')
    this.#sqlite = new open(path)
    this.#sqlite.exec('PRAGMA busy_timeout = 30000')
    this.#useWriteAheadLog()
    this.#sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
    this.#sqlite.exec('CREATE TABLE IF NOT EXISTS formats (name TEXT PRIMARY KEY, version INTEGER NOT NULL)')
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(bindable(values)) as Row[]
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    // libsql's own get() adds a _metadata key to the row.
    return this.all<Row>(sql, ...values)[0]
  }

  run(sql: string, ...values: SqlValue[]): Sqlite.RunResult {
    return this.#prepare(sql).run(bindable(values))
  }

  /** Runs synchronous work under the write lock, all or nothing. */
  transaction<T>(work: () => T): T {
    if (this.#sqlite.inTransaction) return work()
    this.#sqlite.exec('BEGIN IMMEDIATE')
    try {
      const result = work()
      this.#sqlite.exec('COMMIT')
      return result
    } catch (error) {
      if (this.#sqlite.inTransaction) this.#sqlite.exec('ROLLBACK')
      throw error
    }
  }

  migrate(name: string, migrations: string[]): void {
    const version = () =>
      this.get<{ version: number }>('SELECT version FROM formats WHERE name = ?', name)?.version ?? 0
    if (version() === migrations.length) return
    this.transaction(() => {
      if (version() > migrations.length) {
        throw new FlowjigError('invalid', `The ${name} data was written by a newer Flowjig. Upgrade Flowjig to use it.`)
      }
      for (const sql of migrations.slice(version())) this.#sqlite.exec(sql)
      this.run('INSERT OR REPLACE INTO formats VALUES (?, ?)', name, migrations.length)
    })
  }

  close(): void {
    this.#sqlite.close()
  }

  #prepare(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  /** SQLite does not wait for the lock on this switch, so processes that open a new file at once take turns. */
  #useWriteAheadLog(): void {
    for (let tries = 1; ; tries++) {
      try {
        this.#sqlite.exec('PRAGMA journal_mode = WAL')
        return
      } catch (error) {
        if (tries === 500 || !String((error as { code?: string }).code).startsWith('SQLITE_BUSY')) throw error
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
      }
    }
  }
}

/** The workspace's own file: no query can reach another workspace's rows. */
export const database = service((scope) => {
  const opened = new Database(join(scope.use(folders).data, 'flowjig.db'))
  scope.onClose(() => opened.close())
  return opened
})

/**
 * A group of tables, brought up to date on first use. Its format version is the number of its migrations,
 * so a released one is never changed: a new one is added.
 */
export const tables = (name: string, migrations: string[], options?: { shared: boolean }): Service<Database> =>
  service((scope) => {
    const opened = scope.use(database)
    opened.migrate(name, migrations)
    return opened
  }, options)
