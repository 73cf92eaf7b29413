import { FlowjigError } from '../core/errors.ts'
import { type Scope, warnOnce } from '../core/services.ts'
import { tables } from '../platform/database.ts'

export const store = tables('skills', [
  `CREATE TABLE skill_picks (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, query TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
   CREATE INDEX skill_picks_by_name ON skill_picks (name, id);
   CREATE TABLE skill_decisions (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, query TEXT NOT NULL, route TEXT NOT NULL)`,
])

/** Skills can be found without what was learnt of them, so trouble with the database is only a warning. */
export function unlessUnavailable<T>(scope: Scope, work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof FlowjigError) || error.code !== 'unavailable') throw error
    warnOnce(scope, 'Skills are found without the database', error)
    return undefined
  }
}
