import { defaultWorkspace } from '../../core/caller.ts'
import { type Scope, Services } from '../../core/services.ts'
import { taskOf } from '../latch.ts'
import { change, findTasks, gateTables, getTask, latchIn, saveTask } from '../store.ts'
import type { Task } from '../tasks/task.ts'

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

/** Notes the task that a session works on from now, or that it has turned to a new request. */
export const takeUp = (home: string, session: string, task?: string): void => bind(scopeIn(home), session, task)

export function currentTask(scope: Scope, session: string, project: string): Task | undefined {
  const latched = taskOf(latchIn(scope), session, project)
  if (latched?.free) bind(scope, session, latched.id)
  return latched && getTask(scope, latched.id)
}
