import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import type { Scope } from '../../core/services.ts'
import { sha256 } from '../../platform/digest.ts'
import { redactText } from '../../platform/secrets.ts'
import { isSpecified } from '../../skills/modes.ts'
import { skillRoute } from '../../skills/operations.ts'
import { bearingOn, propose, weigh } from '../memory/memories.ts'
import { projectOf } from '../project.ts'
import { gateSettings } from '../settings.ts'
import { change, changeTask, findTasks, gateTables, getTask, record, saveTask } from '../store.ts'
import { commandsText, headline, visible } from '../text.ts'
import { verificationFor } from '../verification/commands.ts'
import { gatherEvidence } from '../verification/run.ts'
import { changedBetween, snapshot } from '../verification/tree.ts'
import { stateOf, type Task, waitsFor } from './task.ts'
import { viewOf } from './view.ts'

const day = 86_400_000
/** An approval that nobody has used for this long should unlock nothing. */
const idleDays = 14

export async function projectAt(context: Context, given?: string): Promise<string> {
  const folder = given ?? (await context.roots?.())?.[0] ?? '.'
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new FlowjigError('not-found', `There is no folder ${resolve(folder)}.`)
  }
  return projectOf(folder)
}

function tidy(scope: Scope): void {
  const database = scope.use(gateTables)
  for (const task of findTasks(scope, 'open = 1 AND updatedAt < ?', Date.now() - idleDays * day)) {
    saveTask(scope, { ...task, closedAt: Date.now() })
    record(scope, task, 'closed', `idle for ${idleDays} days`)
  }
  const oldest = Date.now() - scope.use(gateSettings).gateRetentionDays * day
  database.run('DELETE FROM gate_tasks WHERE open = 0 AND updatedAt < ?', oldest)
  database.run('DELETE FROM gate_sessions WHERE seenAt < ?', Date.now() - idleDays * day)
  database.run('DELETE FROM gate_events WHERE at < ?', oldest)
  database.run('DELETE FROM gate_memories WHERE NOT kept AND createdAt < ?', oldest)
}

/** A request's size shapes the advice only: an edit needs an approved plan, however the request was worded. */
const sizes: Record<string, Task['size']> = { explain: 'question', review: 'question', chore: 'chore' }

export async function start(context: Context, project: string, asked: string): Promise<Task> {
  const request = redactText(visible(asked))
  const { mode, skills } = await context.invoke(skillRoute, { query: request }, { roots: async () => [project] })
  const size = sizes[mode] ?? (isSpecified(request) ? 'specified' : 'open')
  const now = Date.now()
  const task: Task = {
    id: `t${randomBytes(4).toString('hex')}`,
    project,
    request,
    size,
    mode,
    skills: {
      prepare: skills.filter(({ role }) => role === 'prepare').map(({ name }) => name),
      work: skills.filter(({ role }) => role !== 'prepare').map(({ name }) => name),
    },
    verificationGate: verificationFor(project),
    memories: size === 'question' ? offered(context, project, request) : [],
    failures: 0,
    createdAt: now,
    updatedAt: now,
  }
  change(context, () => {
    tidy(context)
    saveTask(context, task)
    record(context, task, stateOf(task), headline(request, 200))
  })
  return task
}

const offered = (scope: Scope, project: string, work: string): Task['memories'] =>
  bearingOn(scope, project, work).map(({ id, kind, text }) => ({ id, kind, text }))

function mustBeOpen({ id, closedAt }: Task): void {
  if (closedAt) throw new FlowjigError('conflict', `Task ${id} is closed. Call gate_start for further work.`)
}

/** Stores a plan. Unless it is the same one again, any approval and evidence of the earlier plan lapse. */
export function setPlan(scope: Scope, id: string, proposed: string, commands?: string[]): Task {
  const { project, baseline = snapshot(project), plan: earlier, verificationGate: chosen } = getTask(scope, id)
  const plan = redactText(visible(proposed)).trim()
  const verificationGate = verificationFor(project, commands ?? (earlier ? chosen.commands : undefined))
  const content = JSON.stringify([id, plan, verificationGate.commands])
  const digest = sha256(content, 32)
  return changeTask(scope, id, (task) => {
    mustBeOpen(task)
    if (task.digest === digest) return
    const lapsed = { approval: undefined, evidence: undefined, feedback: undefined, failures: 0 }
    Object.assign(task, { plan, digest, verificationGate, baseline, ...lapsed })
    record(scope, task, 'planned', `${digest} ${headline(plan, 200)}`)
  })
}

/** The task that a command means: the one named, or else the only open one here that fits. */
export async function taskMeant(
  context: Context,
  id: string | undefined,
  fits: (task: Task) => unknown,
): Promise<Task> {
  if (id) return getTask(context, id)
  const project = await projectAt(context)
  const found = findTasks(context, 'project = ? AND open = 1 AND planned = 1', project).filter(fits)
  if (found.length === 1) return found[0] as Task
  if (found.length === 0)
    throw new FlowjigError(
      'not-found',
      `No task in ${project} waits for this. \`flowjig gate list\` shows those of every project.`,
    )
  throw new GuardError(`Name the task:\n${found.map((task) => `${task.id}  ${headline(task.request)}`).join('\n')}`)
}

export function questionFor(task: Task): string {
  mustBeOpen(task)
  const { id, project, request, plan, verificationGate } = task
  if (!plan) throw new FlowjigError('conflict', `Task ${id} has no plan yet. The agent gives one to gate_plan.`)
  const commands = verificationGate.commands.map((command) => `\n  ${command}`).join('')
  const verification = commands ? `These commands will run to verify it:${commands}` : 'No command will verify it.'
  return `Approve this plan for ${project}?\n\nRequest: ${headline(request, 300)}\n\n${plan}\n\n${verification}`
}

export function approve(scope: Scope, id: string, digest: string | undefined, by: string): Task {
  const { project, baseline, unlocked = { at: Date.now(), tree: snapshot(project, baseline) } } = getTask(scope, id)
  return changeTask(scope, id, (task) => {
    questionFor(task)
    if (digest !== undefined && digest !== task.digest) {
      throw new FlowjigError('conflict', `The plan of task ${id} has changed since it was shown. Read it again.`)
    }
    if (task.approval) return
    const decided = task.memories.filter(({ accepted }) => accepted !== undefined)
    const bearing = offered(scope, task.project, `${task.request}\n${task.plan}`)
    task.memories = [...decided, ...bearing.filter((memory) => !decided.some(({ id }) => id === memory.id))]
    task.approval = { by, at: Date.now() }
    task.unlocked = unlocked
    record(scope, task, 'approved', `${task.digest} by ${by}`)
    record(scope, task, stateOf(task))
  })
}

export const reject = (scope: Scope, id: string, reason: string): Task =>
  changeTask(scope, id, (task) => {
    questionFor(task)
    record(scope, task, 'rejected', `${task.digest} ${reason}`)
    // It was a request for a change, whatever its wording.
    if (task.size === 'question') task.size = 'open'
    Object.assign(task, { plan: undefined, digest: undefined, approval: undefined, evidence: undefined })
    task.feedback = reason
  })

export const close = (scope: Scope, id: string, by: string): Task =>
  changeTask(scope, id, (task) => {
    mustBeOpen(task)
    if (viewOf(task).state !== 'verified') task.evidence &&= { ...task.evidence, passed: false }
    task.closedAt = Date.now()
    record(scope, task, 'closed', `by ${by}`)
  })

export const confirmMemories = (scope: Scope, id: string, accept: number[], decline: number[]): Task =>
  changeTask(scope, id, (task) => {
    mustBeOpen(task)
    const before = stateOf(task)
    for (const wanted of [...accept, ...decline]) {
      const memory = task.memories.find((each) => each.id === wanted)
      if (!memory) throw new GuardError(`Memory ${wanted} was not offered for task ${id}.`)
      if (accept.includes(wanted) && decline.includes(wanted))
        throw new GuardError(`Memory ${wanted} is in both lists.`)
      if (memory.accepted !== undefined) continue
      memory.accepted = accept.includes(wanted)
      weigh(scope, wanted, memory.accepted)
      record(scope, task, memory.accepted ? 'memory accepted' : 'memory rejected', String(wanted))
    }
    if (stateOf(task) !== before) record(scope, task, stateOf(task))
  })

export async function verify(context: Context, asked: Task): Promise<Task> {
  mustBeOpen(asked)
  const { id, project, digest, baseline, verificationGate } = asked
  if (waitsFor(asked)) {
    const advice = asked.plan ? viewOf(asked).nextAction : 'Call gate_plan first.'
    throw new FlowjigError('denied', `Task ${id} is not ready, so no command was run. ${advice}`)
  }
  const evidence = await gatherEvidence(project, verificationGate.commands, context)
  const changed = baseline ? changedBetween(project, baseline, evidence.tree) : []
  return changeTask(context, id, (task) => {
    if (task.digest !== digest)
      throw new FlowjigError('conflict', `The plan of task ${id} changed while it was verified.`)
    const failed = evidence.results.filter(({ passed }) => !passed).map(({ command }) => command)
    Object.assign(task, { evidence, changed, failures: evidence.passed ? 0 : task.failures + 1 })
    record(context, task, evidence.passed ? 'verified' : 'failed', commandsText(failed))
    if (!evidence.passed || task.size === 'chore' || evidence.results.length === 0) return
    const outcome = `“${headline(task.request, 200)}” was done this way: ${headline(task.plan ?? '', 300)}`
    propose(context, project, 'outcome', outcome)
  })
}
