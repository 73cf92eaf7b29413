import type { Scope } from '../../core/services.ts'
import { isPaused } from '../latch.ts'
import { projectOf } from '../project.ts'
import type { GateEvent } from '../schemas.ts'
import { findTasks, gateTables, latchIn } from '../store.ts'
import type { Task } from './task.ts'
import { viewsOf } from './view.ts'

function pauseOf(scope: Scope, project: string) {
  const latch = latchIn(scope)
  return { project, pausedUntil: isPaused(latch, project) ? latch.pauses[project] : undefined }
}

const events = (scope: Scope, condition: string, ...values: (string | number | undefined)[]): GateEvent[] =>
  scope
    .use(gateTables)
    .all<GateEvent>(`SELECT at, project, task, event, detail FROM gate_events WHERE ${condition}`, ...values)
    .reverse()

export const trailOf = (scope: Scope, { task, limit }: { task?: string; limit: number }): GateEvent[] =>
  events(scope, '?1 IS NULL OR task = ?1 ORDER BY id DESC LIMIT ?2', task, limit)

export function statusOf(scope: Scope, project: string, task?: Task) {
  // A question needs nothing more from anyone.
  const open = `project = ? AND open = 1 AND (planned OR state != 'ready') ORDER BY updatedAt DESC LIMIT 20`
  const unplanned = `at > ? AND project = ? AND event = 'unplanned change' ORDER BY at DESC LIMIT 3`
  return {
    ...pauseOf(scope, project),
    tasks: viewsOf(task ? [task] : findTasks(scope, open, project)),
    trail: events(scope, unplanned, Date.now() - 86_400_000, project),
  }
}

const conditions = {
  waiting: `open AND planned AND state = 'brainstorming_required'`,
  open: 'open',
  closed: 'NOT open',
}

export function listTasks(
  scope: Scope,
  {
    only,
    limit,
    offset,
    ...filter
  }: { project?: string; only?: keyof typeof conditions; limit: number; offset: number },
) {
  const database = scope.use(gateTables)
  const project = filter.project && projectOf(filter.project)
  const condition = `(?1 IS NULL OR project = ?1) AND ${only ? conditions[only] : 'TRUE'}`
  const tasks = findTasks(scope, `${condition} ORDER BY updatedAt DESC LIMIT ?2 OFFSET ?3`, project, limit, offset)
  const count = `SELECT count(*) AS total FROM gate_tasks WHERE ${condition}`
  const known = ['gate_tasks', 'gate_memories', 'gate_pauses'].map((table) => `SELECT project FROM ${table}`)
  return {
    tasks: viewsOf(tasks),
    total: database.get<{ total: number }>(count, project)?.total ?? 0,
    projects: database.all<{ project: string }>(known.join(' UNION ')).map((row) => pauseOf(scope, row.project)),
  }
}
