import { type Scope, service } from '../core/services.ts'
import { SearchIndex } from '../platform/search.ts'
import { redactText } from '../platform/secrets.ts'
import { store } from './store.ts'

/** Each skill's latest picks are kept, so that it follows how it is used now. */
const keptForEach = 50
const keptCharacters = 2000

/** A request as it is stored: without its secrets, and not at any length. */
export const storable = (query: string): string => redactText(query).slice(0, keptCharacters)

export function addPick(scope: Scope, query: string, name: string): number {
  const db = scope.use(store)
  return db.transaction(() => {
    db.run('INSERT OR REPLACE INTO skill_picks (at, query, name) VALUES (?, ?, ?)', Date.now(), storable(query), name)
    const latest = 'SELECT id FROM skill_picks WHERE name = ? ORDER BY id DESC LIMIT ?'
    db.run(`DELETE FROM skill_picks WHERE name = ? AND id NOT IN (${latest})`, name, name, keptForEach)
    return db.all(latest, name, keptForEach).length
  })
}

export const forgetPicks = (scope: Scope, name: string): number =>
  scope.use(store).run('DELETE FROM skill_picks WHERE name = ?', name).changes

const held = service(() => ({ state: '', index: new SearchIndex({ requests: 1 }), texts: new Map<string, string>() }))

/** Each skill's confirmed requests as one document, whichever process confirmed them. */
export function learned(scope: Scope): SearchIndex {
  const db = scope.use(store)
  const known = scope.use(held)
  const state = JSON.stringify(
    db.get('SELECT (SELECT max(id) FROM skill_picks) AS a, (SELECT count(*) FROM skill_picks) AS b'),
  )
  if (state === known.state) return known.index
  const rows = db.all<{ name: string; requests: string }>(
    'SELECT name, group_concat(query, char(10)) AS requests FROM skill_picks GROUP BY name',
  )
  const texts = new Map(rows.map(({ name, requests }) => [name, requests]))
  for (const name of known.texts.keys()) if (!texts.has(name)) known.index.remove(name)
  for (const [name, requests] of texts) if (known.texts.get(name) !== requests) known.index.add(name, { requests })
  return Object.assign(known, { state, texts }).index
}
