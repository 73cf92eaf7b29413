import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { SearchIndex } from '../../platform/search.ts'
import { redactText } from '../../platform/secrets.ts'
import type { Memory } from '../schemas.ts'
import { gateTables, record } from '../store.ts'
import { visible } from '../text.ts'

/** Three rejections in a row take a memory below this. */
const faded = 0.2
const mostOffered = 5
/** Nearly every request has one of these, so they tie it to no memory. */
const commonplace = /\b(add|change|code|file|fix|make|need|new|not?|one|run|update|use|work)s?\b/gi

const columns = `id, project, kind, text, strength, accepted, rejected, createdAt,
  CASE WHEN NOT kept THEN 'proposed' WHEN strength < ${faded} THEN 'faded' ELSE 'kept' END AS status`

const findMemories = (scope: Scope, { project, status }: { project?: string; status?: string }): Memory[] =>
  scope.use(gateTables).all(
    `SELECT ${columns} FROM gate_memories WHERE (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR status = ?2)
     ORDER BY kept, id DESC`,
    ...[project, status],
  )

export function report(scope: Scope, filter: { project?: string; status?: string; limit: number }) {
  const found = findMemories(scope, filter)
  const sql = 'SELECT state, count(*) AS count FROM gate_tasks WHERE ?1 IS NULL OR project = ?1 GROUP BY state'
  const counts = scope.use(gateTables).all<{ state: string; count: number }>(sql, filter.project)
  const tasks = Object.fromEntries(counts.map(({ state, count }) => [state, count]))
  return { memories: found.slice(0, filter.limit), total: found.length, tasks }
}

export function getMemory(scope: Scope, id: number): Memory {
  const memory = scope.use(gateTables).get<Memory>(`SELECT ${columns} FROM gate_memories WHERE id = ?`, id)
  if (!memory) throw new FlowjigError('not-found', `There is no memory ${id}. memory_report lists them.`)
  return memory
}

export function propose(scope: Scope, project: string, kind: Memory['kind'], proposed: string): Memory {
  const database = scope.use(gateTables)
  const text = redactText(visible(proposed)).trim()
  return database.transaction(() => {
    const same = database.get<Memory>('SELECT id FROM gate_memories WHERE project = ? AND text = ?', project, text)
    if (same) return getMemory(scope, same.id)
    const sql = 'INSERT INTO gate_memories (project, kind, text, createdAt) VALUES (?, ?, ?, ?)'
    return getMemory(scope, Number(database.run(sql, project, kind, text, Date.now()).lastInsertRowid))
  })
}

function decide(scope: Scope, ids: number[], event: string, sql: string): void {
  scope.use(gateTables).transaction(() => {
    for (const id of new Set(ids)) {
      record(scope, { project: getMemory(scope, id).project }, event, String(id))
      scope.use(gateTables).run(sql, id)
    }
  })
}

/** Keeping a faded memory again restores it. */
export function keep(scope: Scope, ids: number[]): Memory[] {
  decide(scope, ids, 'memory kept', 'UPDATE gate_memories SET kept = 1, strength = 1 WHERE id = ?')
  return ids.map((id) => getMemory(scope, id))
}

export const forget = (scope: Scope, ids: number[]): void =>
  decide(scope, ids, 'memory forgotten', 'DELETE FROM gate_memories WHERE id = ?')

export function weigh(scope: Scope, id: number, accepted: boolean): void {
  const effect = accepted ? 'accepted = accepted + 1, strength = 1' : 'rejected = rejected + 1, strength = strength / 2'
  scope.use(gateTables).run(`UPDATE gate_memories SET ${effect} WHERE id = ?`, id)
}

/** The kept memories that bear on some work, the closest and strongest first. */
export function bearingOn(scope: Scope, project: string, work: string): Memory[] {
  const kept = findMemories(scope, { project, status: 'kept' })
  const index = new SearchIndex({ text: 1 })
  for (const [at, { text }] of kept.entries()) index.add(String(at), { text })
  const ranked = index
    .search(work.replace(commonplace, ''), { limit: 10 * mostOffered })
    .map(({ id, score }) => ({ memory: kept[Number(id)] as Memory, score }))
    .filter(({ score }, _, [best]) => score >= (best?.score ?? 0) / 3)
    .sort((a, b) => b.score * b.memory.strength - a.score * a.memory.strength)
  return ranked.slice(0, mostOffered).map(({ memory }) => memory)
}
