import { defaultWorkspace } from '../../core/caller.ts'
import { type Scope, Services } from '../../core/services.ts'
import { taskOf } from '../latch.ts'
import { change, changeTask, findTasks, gateTables, getTask, latchIn, record, saveTask } from '../store.ts'
import type { Task } from '../tasks/task.ts'
import { viewOf } from '../tasks/view.ts'

/** The hook ends with its answer, and that closes the database. */
export const scopeIn = (home: string): Scope => new Services({ home }).scope(defaultWorkspace)

function bind(scope: Scope, session: string, id?: string): void {
  change(scope, () => {
    const [task] = findTasks(scope, 'id = ?', id)
    if (id && !task) return
    if (task) saveTask(scope, { ...task, taken: true })
    const sql = `INSERT INTO gate_sessions (id, task, seenAt) VALUES (?1, ?2, ?3)
      ON CONFLICT DO UPDATE SET task = ?2, seenAt = ?3`
    scope.use(gateTables).run(sql, session, id, Date.now())
  })
}

/** An approval ends with its work, so that the next request needs a plan of its own. */
export function closeVerified(scope: Scope, id: string): void {
  changeTask(scope, id, (task) => {
    task.closedAt = Date.now()
    record(scope, task, 'closed', 'verified')
  })
}

/** Notes the task that a session works on from now, or that it has turned to a new request. */
export function takeUp(home: string, session: string, id?: string): void {
  const scope = scopeIn(home)
  const held = 'open AND id = (SELECT task FROM gate_sessions WHERE id = ?) AND id IS NOT ?'
  const [left] = findTasks(scope, held, session, id)
  if (left && viewOf(left).state === 'verified') closeVerified(scope, left.id)
  else if (left?.unlocked) record(scope, left, 'set aside', session)
  bind(scope, session, id)
}

/** The approved task that a session last turned away from since then, without having verified it. */
export function setAside(scope: Scope, session: string, since: number): Task | undefined {
  const last = `SELECT task FROM gate_events WHERE at >= ? AND event = 'set aside' AND detail = ? ORDER BY id DESC`
  return findTasks(scope, `open AND id = (${last})`, since, session)[0]
}

export function currentTask(scope: Scope, session: string, project: string): Task | undefined {
  const latched = taskOf(latchIn(scope), session, project)
  if (latched?.free) bind(scope, session, latched.id)
  return latched && getTask(scope, latched.id)
}
