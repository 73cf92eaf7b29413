import type { Scope } from '../core/services.ts'
import { redactText } from '../platform/secrets.ts'
import { store } from './store.ts'

/** A request, and the skill that was right for it. */
export interface Pick {
  query: string
  name: string
}

const keptPicks = 3000
const keptCharacters = 2000

/** A request as it is stored: without its secrets, and not at any length. */
export const storable = (query: string): string => redactText(query).slice(0, keptCharacters)

export function addPick(scope: Scope, query: string, name: string): number {
  const db = scope.use(store)
  return db.transaction(() => {
    db.run('INSERT OR REPLACE INTO skill_picks (at, query, name) VALUES (?, ?, ?)', Date.now(), storable(query), name)
    db.run(
      'DELETE FROM skill_picks WHERE id <= (SELECT id FROM skill_picks ORDER BY id DESC LIMIT 1 OFFSET ?)',
      keptPicks,
    )
    return db.all('SELECT id FROM skill_picks WHERE name = ?', name).length
  })
}

export const forgetPicks = (scope: Scope, name: string): number =>
  scope.use(store).run('DELETE FROM skill_picks WHERE name = ?', name).changes

/** Changes whenever the picks do, whichever process changed them. */
export const picksState = (scope: Scope): string =>
  JSON.stringify(scope.use(store).get('SELECT (SELECT max(id) FROM skill_picks), (SELECT count(*) FROM skill_picks)'))

export const allPicks = (scope: Scope): Pick[] =>
  scope.use(store).all('SELECT name, query FROM skill_picks ORDER BY id')
