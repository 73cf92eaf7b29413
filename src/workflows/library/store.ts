import { join, resolve } from 'node:path'
import { GuardError } from '../../core/errors.ts'
import { type Scope, service } from '../../core/services.ts'
import { Database, database } from '../../platform/database.ts'
import { librarySettings } from './settings.ts'

/*
 * A row gets a new revision whenever it is written, so that a process catches up with the others by one query. A
 * removed entry leaves an empty row for the same reason.
 */
const migrations = [
  `CREATE TABLE library_entries (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, source TEXT, origin TEXT,
    entry TEXT, examples TEXT, words TEXT, workflow TEXT);
  CREATE INDEX library_entries_source ON library_entries (source);
  CREATE INDEX library_entries_origin ON library_entries (origin);
  CREATE TABLE library_index (revision INTEGER NOT NULL, bytes BLOB NOT NULL);
  CREATE TABLE library_seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE library_builds (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL,
    open_in TEXT, build TEXT NOT NULL, point TEXT);
  CREATE INDEX library_builds_time ON library_builds (time);
  CREATE INDEX library_builds_open ON library_builds (open_in, time)`,
]

function migrated(opened: Database): Database {
  opened.migrate('library', migrations)
  return opened
}

function own(scope: Scope, path: string): Database {
  const opened = new Database(path)
  scope.onClose(() => opened.close())
  return opened
}

/** With the library off, it is in memory and holds only the bundled drafts. */
export const entryStore = service((scope) => {
  const { library } = scope.use(librarySettings)
  if (library === true) return migrated(scope.use(database))
  return migrated(own(scope, library ? join(resolve(library), 'library.db') : ':memory:'))
})

/** Telemetry alone is enough for patterns to be learnt. With neither it nor a library, there is no store. */
export const buildStore = service((scope) => {
  const { library, telemetry } = scope.use(librarySettings)
  return library ? scope.use(entryStore) : telemetry ? migrated(scope.use(database)) : undefined
})

export function requireLibrary(scope: Scope): void {
  if (scope.use(librarySettings).library) return
  throw new GuardError('The library is off. Unset FLOWJIG_LIBRARY, or in the SDK pass `library: new FileLibrary()`.')
}

/** Whether a template or a bundled draft was judged before, so that it is neither fetched again nor brought back. */
export const wasSeen = (scope: Scope, key: string): boolean =>
  scope.use(entryStore).get('SELECT 1 FROM library_seen WHERE key = ?', key) !== undefined

export const markSeen = (scope: Scope, key: string): void =>
  void scope.use(entryStore).run('INSERT OR IGNORE INTO library_seen VALUES (?)', key)
