import type { Context } from '../core/operation.ts'
import { tables } from '../platform/database.ts'
import { withCalled } from './check/check.ts'
import type { Macros } from './engine/run.ts'
import { digest } from './files.ts'

const grantTable = tables('macro_grants', [
  'CREATE TABLE macro_grants (macro TEXT PRIMARY KEY, content TEXT NOT NULL, editor TEXT NOT NULL, at INTEGER NOT NULL)',
])

/** A grant is for this very macro and those that it calls, so that an edit of any of them voids it. */
const contentOf = (id: string, macros: Macros): string => digest(JSON.stringify(withCalled(id, (name) => macros[name])))

export function grant(id: string, macros: Macros, context: Context): void {
  const sql = 'INSERT OR REPLACE INTO macro_grants VALUES (?, ?, ?, ?)'
  context.use(grantTable).run(sql, id, contentOf(id, macros), context.caller.name, Date.now())
}

export function revoke(id: string, context: Context): void {
  context.use(grantTable).run('DELETE FROM macro_grants WHERE macro = ?', id)
}

export const grantedAmong = (macros: Macros, context: Context): string[] =>
  Object.keys(macros).filter((id) => {
    const row = context.use(grantTable).get<{ content: string }>('SELECT content FROM macro_grants WHERE macro = ?', id)
    return row !== undefined && row.content === contentOf(id, macros)
  })
