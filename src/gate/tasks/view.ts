import { existsSync } from 'node:fs'
import type { Evidence, TaskView } from '../schemas.ts'
import { someOf } from '../text.ts'
import { changedBetween, snapshot, type Tree } from '../verification/tree.ts'
import { stateOf, type Task, tries } from './task.ts'

function planningAdvice({ id, size, plan, skills }: Task): string {
  if (plan) {
    return `The plan is not approved. Show it to the person and end your turn: they approve it with \`flowjig gate approve ${id}\` in a terminal of their own, or in the console. If they said no, ask what to change.`
  }
  if (size === 'chore') return 'A small chore: ask nothing, and give gate_plan a one-line plan.'
  const load = skills.prepare[0] ? `Load the skill ${skills.prepare[0]} with skill_get. ` : ''
  return size === 'specified'
    ? `${load}The request is specified, so ask nothing that it answers. Give gate_plan the steps.`
    : `${load}Read the code, ask only what the request leaves open, then give gate_plan the steps.`
}

const checkAdvice = ({ plan, size, verificationGate }: Task): string =>
  plan || size === 'chore' || verificationGate.commands.length > 0
    ? ''
    : ' The project has no checks, so give it commands that would fail if the work were wrong.'

function workingAdvice(task: Task, stale: string[]): string {
  const load = task.skills.work[0] ? `Load the skill ${task.skills.work[0]} with skill_get. ` : ''
  if (!task.plan)
    return `${load}Reading and explaining need no plan. If a change turns out to be needed, call gate_plan.`
  if (!task.evidence) return `${load}Carry out the plan, with any of your own skills that fit, then call gate_verify.`
  if (task.evidence.passed) return `The evidence is stale, as ${someOf(stale)} changed since. Call gate_verify again.`
  return task.failures >= tries
    ? `Verification has failed ${task.failures} times in a row. Stop, and tell the person what fails and what you tried.`
    : 'Fix the cause of the failure, then call gate_verify again.'
}

const advice: Record<TaskView['state'], (task: Task, stale: string[]) => string> = {
  brainstorming_required: (task) => planningAdvice(task) + checkAdvice(task),
  awaiting_memory_confirmation: () =>
    'Call memory_confirm, accepting the memories that apply here and rejecting the rest.',
  ready: workingAdvice,
  verified: ({ closedAt }) =>
    closedAt
      ? 'This task has ended, and its evidence says nothing of later changes. Call gate_start for further work.'
      : 'Report the result with this evidence. If you learned something lasting, call memory_propose.',
  closed: () => 'This task is closed. Call gate_start for further work.',
}

/** The files that changed since an open task passed. A closed task's evidence is history, and stands. */
function staleFiles({ evidence, closedAt, project }: Task, trees = new Map<string, Tree>()): string[] {
  if (!evidence?.passed || closedAt || !existsSync(project)) return []
  const now = trees.get(project) ?? snapshot(project, evidence.tree)
  trees.set(project, now)
  return changedBetween(project, evidence.tree, now)
}

/** Reading a project's tree starts git, so its tasks share one reading. */
export function viewsOf(tasks: Task[]): TaskView[] {
  const trees = new Map<string, Tree>()
  return tasks.map((task) => viewOf(task, staleFiles(task, trees)))
}

export function viewOf(task: Task, stale = staleFiles(task)): TaskView {
  const { skills, evidence, baseline, failures, taken, unlocked, ...shown } = task
  const state = stale.length > 0 ? 'ready' : stateOf(task)
  return {
    ...shown,
    state,
    awaitsApproval: state === 'brainstorming_required' && task.plan !== undefined,
    finalWorkflow: skills.work,
    firstSkillToLoad: (state === 'brainstorming_required' ? skills.prepare : skills.work)[0],
    evidence: evidence && { ...withoutTree(evidence), changedSince: stale },
    nextAction: advice[state](task, stale),
    auditRef: `flowjig://gate/tasks/${task.id}`,
  }
}

export const withoutTree = ({ tree, ...evidence }: NonNullable<Task['evidence']>): Evidence => evidence
