import { existsSync, readFileSync } from 'node:fs'
import { FlowjigError } from '../core/errors.ts'
import type { Scope } from '../core/services.ts'
import { tables } from '../platform/database.ts'
import { writeFile } from '../platform/files.ts'
import { folders } from '../platform/folders.ts'
import { type Latch, latchPath, latchVersion, readLatch } from './latch.ts'
import { gateFiles } from './project.ts'
import { stateOf, type Task, waitsFor } from './tasks/task.ts'

export const gateTables = tables('gate', [
  `CREATE TABLE gate_tasks (
     id TEXT PRIMARY KEY, project TEXT NOT NULL, state TEXT NOT NULL, open INTEGER NOT NULL,
     planned INTEGER NOT NULL, updatedAt INTEGER NOT NULL, latched TEXT NOT NULL, task TEXT NOT NULL);
   CREATE INDEX gate_tasks_project ON gate_tasks (project, updatedAt);
   CREATE INDEX gate_tasks_open ON gate_tasks (open, planned, updatedAt);
   CREATE TABLE gate_sessions (
     id TEXT PRIMARY KEY, task TEXT, seenAt INTEGER NOT NULL, working INTEGER NOT NULL DEFAULT 0, turn TEXT);
   CREATE INDEX gate_sessions_task ON gate_sessions (task);
   CREATE TABLE gate_pauses (project TEXT PRIMARY KEY, until INTEGER NOT NULL);
   CREATE TABLE gate_events (
     id INTEGER PRIMARY KEY, at INTEGER NOT NULL, project TEXT NOT NULL, task TEXT, event TEXT NOT NULL,
     detail TEXT NOT NULL);
   CREATE INDEX gate_events_task ON gate_events (task);
   CREATE INDEX gate_events_at ON gate_events (at);
   CREATE TABLE gate_memories (
     id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
     kept INTEGER NOT NULL DEFAULT 0, strength REAL NOT NULL DEFAULT 1, accepted INTEGER NOT NULL DEFAULT 0,
     rejected INTEGER NOT NULL DEFAULT 0, createdAt INTEGER NOT NULL, UNIQUE (project, text))`,
])

/** `condition` is SQL over the columns of gate_tasks, and may end in an order and a limit. */
export const findTasks = (scope: Scope, condition: string, ...values: (string | number | undefined)[]): Task[] =>
  scope
    .use(gateTables)
    .all<{ task: string }>(`SELECT task FROM gate_tasks WHERE ${condition}`, ...values)
    .map(({ task }) => JSON.parse(task))

export function getTask(scope: Scope, id: string): Task {
  const [task] = findTasks(scope, 'id = ?', id)
  if (!task) throw new FlowjigError('not-found', `There is no task ${id}. gate_status lists the open ones.`)
  return task
}

export function saveTask(scope: Scope, task: Task): void {
  task.updatedAt = Date.now()
  const names = gateFiles.filter((file) => task.plan?.includes(file))
  const latched = { id: task.id, project: task.project, waitsFor: waitsFor(task), free: !task.taken, names }
  scope
    .use(gateTables)
    .run(
      'INSERT OR REPLACE INTO gate_tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[task.id, task.project, stateOf(task), !task.closedAt, task.plan !== undefined, task.updatedAt],
      ...[JSON.stringify(latched), JSON.stringify(task)],
    )
}

/** Adds a line to the gate's trail. */
export function record(scope: Scope, about: { project: string; id?: string }, event: string, detail = ''): void {
  const sql = 'INSERT INTO gate_events (at, project, task, event, detail) VALUES (?, ?, ?, ?, ?)'
  scope.use(gateTables).run(sql, Date.now(), about.project, about.id, event, detail)
}

function latchOf(scope: Scope): Latch {
  const database = scope.use(gateTables)
  const pauses = database.all<{ project: string; until: number }>('SELECT * FROM gate_pauses')
  const tasks = database.all<{ latched: string; sessions: string }>(
    `SELECT latched, (SELECT json_group_array(id) FROM gate_sessions WHERE task = gate_tasks.id) AS sessions
     FROM gate_tasks WHERE open = 1 AND planned = 1 ORDER BY updatedAt DESC`,
  )
  return {
    version: latchVersion,
    pauses: Object.fromEntries(pauses.map(({ project, until }) => [project, until])),
    tasks: tasks.map(({ latched, sessions }) => ({ ...JSON.parse(latched), sessions: JSON.parse(sessions) })),
  }
}

/** Runs work under the write lock, and leaves the hook's latch in step with it. */
export function change<T>(scope: Scope, work: () => T): T {
  return scope.use(gateTables).transaction(() => {
    const result = work()
    const [path, latch] = [latchPath(scope.use(folders).data), JSON.stringify(latchOf(scope))]
    const before = existsSync(path) ? readFileSync(path, 'utf8') : ''
    if (Number(/^\{"version":(\d+)/.exec(before)?.[1]) > latchVersion) {
      throw new FlowjigError('invalid', `${path} was written by a newer Flowjig. Upgrade Flowjig to use it.`)
    }
    if (before !== latch) writeFile(path, latch, { mode: 0o600 })
    return result
  })
}

/** Reads, alters and saves a task in one step, so that no other process's change is lost. */
export const changeTask = (scope: Scope, id: string, alter: (task: Task) => void): Task =>
  change(scope, () => {
    const task = getTask(scope, id)
    alter(task)
    saveTask(scope, task)
    return task
  })

export const latchIn = (scope: Scope): Latch => readLatch(scope.use(folders).data)
