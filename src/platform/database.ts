import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type Sqlite from 'libsql'
import { FlowjigError } from '../core/errors.ts'
import { type Scope, type Service, service } from '../core/services.ts'
import { diskError } from './disk.ts'
import { folders } from './folders.ts'

export type SqlValue = string | number | boolean | Buffer | null | undefined

// libsql aborts the process when it is handed a boolean.
const bindable = (values: SqlValue[]) => values.map((value) => (typeof value === 'boolean' ? +value : (value ?? null)))

const damaged = 'is damaged. Put a backup in its place, or move it aside to start afresh.'

/** SQLite's own messages name neither the file nor what to do. */
const troubles: Record<string, string> = {
  FULL: 'cannot be written: the disk is full. Free some space, and try again.',
  IOERR: 'cannot be used: the disk is full or failing. Free some space, and try again.',
  CORRUPT: damaged,
  NOTADB: damaged,
  BUSY: 'has been locked by another process for 30 seconds. End that process, or try again later.',
  CANTOPEN: 'cannot be opened. Check its permissions, or set FLOWJIG_HOME to another folder.',
  READONLY: 'cannot be written. Make it and its folder writable, or set FLOWJIG_HOME to a folder that is.',
}

/** Makes the file if need be, for its owner alone, and tells whether it can be written. */
function canWrite(path: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    // Not where it exists: closing a file drops the locks that this process holds on it.
    if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 })
    for (const each of [dirname(path), path]) accessSync(each, constants.W_OK)
    return true
  } catch (cause) {
    if (/^(EROFS|EACCES|EPERM|ENOENT)$/.test(Object(cause).code)) return false
    throw diskError(path, 'written', cause)
  }
}

/** Only a writer can make a write-ahead log. Where there is none, the file alone is the whole database. */
const forReading = (path: string) =>
  existsSync(path) ? `${pathToFileURL(path)}?${existsSync(`${path}-wal`) ? 'mode=ro' : 'immutable=1'}` : ':memory:'

/** One SQLite file, shared safely by several processes. One that cannot be written can still be read. */
export class Database {
  readonly writable: boolean
  readonly #path: string
  readonly #sqlite: Sqlite.Database
  readonly #statements = new Map<string, Sqlite.Statement>()

  constructor(path: string) {
    this.#path = path
    this.writable = path === ':memory:' || canWrite(path)
    // Loaded here, so that commands which store nothing do not pay for the native module.
    const open: typeof Sqlite = createRequire(import.meta.url)('libsql')
    try {
      this.#sqlite = new open(this.writable ? path : forReading(path))
    } catch (cause) {
      throw new FlowjigError('unavailable', `${path} ${troubles.CANTOPEN}`, { cause })
    }
    try {
      this.#sqlite.exec('PRAGMA busy_timeout = 30000')
      if (this.writable) this.#useWriteAheadLog()
      this.#sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
      const formats = 'CREATE TABLE IF NOT EXISTS formats (name TEXT PRIMARY KEY, version INTEGER NOT NULL)'
      this.#sqlite.exec(this.writable ? formats : `${existsSync(path) ? '' : formats}; PRAGMA query_only = ON`)
    } catch (error) {
      this.close()
      throw this.#explained(error)
    }
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    try {
      return this.#prepare(sql).all(bindable(values)) as Row[]
    } catch (error) {
      throw this.#explained(error)
    }
  }

  /** Rows one at a time, for more of them than the memory holds. */
  *each<Row>(sql: string): Generator<Row> {
    try {
      yield* this.#sqlite.prepare(sql).iterate([]) as Iterable<Row>
    } catch (error) {
      throw this.#explained(error)
    }
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    // libsql's own get() adds a _metadata key to the row.
    return this.all<Row>(sql, ...values)[0]
  }

  run(sql: string, ...values: SqlValue[]): Sqlite.RunResult {
    try {
      return this.#prepare(sql).run(bindable(values))
    } catch (error) {
      throw this.#explained(error)
    }
  }

  /** Runs synchronous work under the write lock, all or nothing. */
  transaction<T>(work: () => T): T {
    if (this.#sqlite.inTransaction) return work()
    try {
      this.#sqlite.exec('BEGIN IMMEDIATE')
      const result = work()
      this.#sqlite.exec('COMMIT')
      return result
    } catch (error) {
      if (this.#sqlite.inTransaction) this.#sqlite.exec('ROLLBACK')
      throw this.#explained(error)
    }
  }

  migrate(name: string, migrations: string[]): void {
    const version = () =>
      this.get<{ version: number }>('SELECT version FROM formats WHERE name = ?', name)?.version ?? 0
    const due = () => {
      if (version() <= migrations.length) return migrations.slice(version())
      throw new FlowjigError('invalid', `The ${name} data was written by a newer Flowjig. Upgrade Flowjig to use it.`)
    }
    if (due().length === 0) return
    if (!this.writable && version() === 0) {
      // Nothing of this kind was ever stored, so empty tables give the true answers.
      const empty = migrations.join(';').replaceAll('CREATE TABLE', 'CREATE TEMP TABLE')
      this.#sqlite.exec(`PRAGMA query_only = OFF; PRAGMA temp_store = MEMORY; ${empty}; PRAGMA query_only = ON`)
      return
    }
    this.transaction(() => {
      for (const sql of due()) this.#sqlite.exec(sql)
      this.run('INSERT OR REPLACE INTO formats VALUES (?, ?)', name, migrations.length)
    })
  }

  close(): void {
    this.#sqlite.close()
  }

  #explained(cause: unknown): unknown {
    const trouble = troubles[/^SQLITE_([A-Z]+)/.exec(Object(cause).code)?.[1] ?? '']
    return trouble ? new FlowjigError('unavailable', `${this.#path} ${trouble}`, { cause }) : cause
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

export const databasePath = (scope: Scope): string => join(scope.use(folders).data, 'flowjig.db')

/** The workspace's own file: no query can reach another workspace's rows. */
export const database = service((scope) => {
  const opened = new Database(databasePath(scope))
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
