import type { Scope } from '../../core/services.ts'
import { isPaused } from '../latch.ts'
import { projectOf } from '../project.ts'
import { changeTask, findTasks, gateTables, latchIn, record } from '../store.ts'
import { type Task, tries, waitsFor } from '../tasks/task.ts'
import { viewOf } from '../tasks/view.ts'
import { commandsText, lines, someOf } from '../text.ts'
import { changedBetween, changedSince, snapshot, type Tree } from '../verification/tree.ts'
import type { HookEvent, Verdict } from './dialects.ts'
import { closeVerified, currentTask, scopeIn, setAside } from './sessions.ts'

/** From a prompt to the stop that the gate lets through. */
interface Turn {
  startedAt: number
  /** The working tree at that prompt. */
  tree?: Tree
  sendBacks: number
  /** The unverified work that the person has been told of, which is not brought up again until it changes. */
  told?: { digest?: string; tree: Tree }
}

/** A session that has not stopped for this long has probably been killed. */
const longestTurn = 2 * 3_600_000

function readTurn(scope: Scope, session: string): { turn: Turn; working: boolean } {
  const sql = 'SELECT turn, working AND seenAt > ? AS working FROM gate_sessions WHERE id = ?'
  const row = scope
    .use(gateTables)
    .get<{ turn: string | null; working: number }>(sql, Date.now() - longestTurn, session)
  return { turn: row?.turn ? JSON.parse(row.turn) : { startedAt: Date.now(), sendBacks: 0 }, working: !!row?.working }
}

function saveTurn(scope: Scope, session: string, turn: Turn, working: boolean): void {
  const sql = `INSERT INTO gate_sessions (id, seenAt, working, turn) VALUES (?1, ?2, ?3, ?4)
    ON CONFLICT DO UPDATE SET seenAt = ?2, working = ?3, turn = ?4`
  scope.use(gateTables).run(sql, session, Date.now(), working, JSON.stringify(turn))
}

/** Hosts make prompts of their own within a turn, a send-back among them, so only the first one begins it. */
export function beginTurn(home: string, { session, folder }: HookEvent): undefined {
  const scope = scopeIn(home)
  const project = projectOf(folder)
  const { turn, working } = readTurn(scope, session)
  if (working || isPaused(latchIn(scope), project)) return
  saveTurn(scope, session, { ...turn, startedAt: Date.now(), tree: snapshot(project, turn.tree), sendBacks: 0 }, true)
}

function judgeTask(scope: Scope, task: Task, turn: Turn): Verdict {
  const { id, project, digest, evidence, baseline } = task
  const tree = snapshot(project, evidence?.tree ?? baseline)
  const stale = evidence?.passed ? changedBetween(project, evidence.tree, tree) : []
  if (evidence?.passed && stale.length === 0) {
    closeVerified(scope, id)
    return undefined
  }
  if (turn.told && turn.told.digest === digest && changedBetween(project, turn.told.tree, tree).length === 0)
    return undefined

  const worked = !baseline || changedBetween(project, baseline, tree).length > 0
  if (!task.approval && !worked) return undefined
  if (task.approval && task.failures < tries && turn.sendBacks < (worked ? tries : 1)) {
    record(scope, task, 'sent back')
    const next = evidence || waitsFor(task)
    const advice = next ? viewOf(task, stale).nextAction : 'Finish the work, then call gate_verify.'
    return { refuse: `Flowjig gate: task ${id} is not verified. ${advice} If you cannot, tell the person why.` }
  }
  turn.told = { digest, tree }
  changeTask(scope, id, (left) => {
    left.failures = 0
    record(scope, left, 'stopped unverified')
  })
  const failed = evidence?.results.filter(({ passed }) => !passed).map(({ command }) => command) ?? []
  const cause = failed.length > 0 ? `: ${commandsText(failed)} failed` : ''
  return {
    tell: `Flowjig gate: the agent stopped, but task ${id} is NOT verified${cause}. See \`flowjig gate status ${id}\`.`,
  }
}

/** Whether another agent had leave to change this project during the turn. */
function sharedWithAnother(scope: Scope, session: string, project: string, { startedAt }: Turn): boolean {
  const sql = `SELECT 1 FROM gate_sessions JOIN gate_tasks ON gate_tasks.id = gate_sessions.task
    WHERE gate_sessions.id != ? AND project = ? AND open AND planned AND state != 'brainstorming_required'
      AND (seenAt > ? OR (working AND seenAt > ?))`
  return scope.use(gateTables).get(sql, session, project, startedAt, Date.now() - longestTurn) !== undefined
}

/**
 * Finds what the shell or another server's tool changed, which no hook could refuse: up to now or, where
 * a task was approved during the turn, up to that approval.
 */
function judgeUnplanned(scope: Scope, session: string, project: string, turn: Turn, task?: Task): Verdict {
  const { tree: start, startedAt } = turn
  if (!start || (task?.unlocked && task.unlocked.at < startedAt)) return undefined
  if (sharedWithAnother(scope, session, project, turn)) return undefined
  const latest = `project = ? AND id IS NOT ? AND state = 'verified' ORDER BY updatedAt DESC LIMIT 1`
  const [finished] = findTasks(scope, latest, project, task?.id)
  const before = finished?.evidence && finished.evidence.at > startedAt ? finished.evidence.tree : start
  const end = task?.unlocked?.tree ?? snapshot(project, before)
  const sinceTurn = new Set(changedBetween(project, start, end))
  const changed = changedBetween(project, before, end).filter((path) => sinceTurn.has(path))
  if (changed.length === 0) return undefined
  const when = task ? 'before the plan was approved' : 'outside any approved plan'
  const report = `Flowjig gate: ${someOf(changed)} changed during this turn, ${when}.`
  if (turn.sendBacks > 0) return task ? undefined : { tell: report }
  record(scope, { project }, 'unplanned change', someOf(changed))
  const next = task ? '' : ', and get a plan approved before you go on'
  return { refuse: `${report} If that was you, tell the person${next}. If not, say so and leave it.`, tell: report }
}

function judgeStop(scope: Scope, session: string, project: string, turn: Turn, working: boolean): Verdict {
  const current = currentTask(scope, session, project)
  const task = current?.unlocked ? current : undefined
  // Opening another task does not excuse the work that was done for the last.
  const aside = setAside(scope, session, turn.startedAt)
  const left = aside?.baseline && changedSince(aside.project, aside.baseline).length > 0 ? aside : undefined
  const owed = task ?? left
  const verdicts = [
    working && !left ? judgeUnplanned(scope, session, project, turn, task) : undefined,
    owed && judgeTask(scope, owed, turn),
  ]
  const [refuse, tell] = (['refuse', 'tell'] as const).map(
    (key) => lines(...verdicts.map((verdict) => verdict?.[key])) || undefined,
  )
  return refuse || tell ? { refuse, tell } : undefined
}

export function endTurn(home: string, { session, folder }: HookEvent): Verdict {
  const scope = scopeIn(home)
  const project = projectOf(folder)
  const { turn, working } = readTurn(scope, session)
  const verdict = isPaused(latchIn(scope), project) ? undefined : judgeStop(scope, session, project, turn, working)
  const sentBack = verdict?.refuse !== undefined
  saveTurn(scope, session, { ...turn, sendBacks: sentBack ? turn.sendBacks + 1 : 0 }, sentBack)
  return verdict
}
