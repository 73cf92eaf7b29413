import type { Context } from '../../core/operation.ts'
import { isPaused } from '../latch.ts'
import { projectOf } from '../project.ts'
import { latchIn } from '../store.ts'
import { commandsText, headline, taskText } from '../text.ts'
import { verificationFor } from '../verification/commands.ts'
import type { HookEvent, Verdict } from './dialects.ts'
import { currentTask, scopeIn, takeUp } from './sessions.ts'

// Claude Code's plan mode: the person reads the plan there, so it must show the commands that it would approve.

function unshown(home: string, { session, folder }: HookEvent, plan: string) {
  const project = projectOf(folder)
  const current = currentTask(scopeIn(home), session, project)
  const task = current?.evidence?.passed ? undefined : current
  const { commands } = task?.verificationGate ?? verificationFor(project)
  return { project, task, commands, missing: commands.filter((command) => !plan.includes(command)) }
}

export function checkHostPlan(home: string, event: HookEvent): string | undefined {
  if (typeof event.input.plan !== 'string') return undefined
  const { project, missing } = unshown(home, event, event.input.plan)
  if (missing.length === 0 || isPaused(latchIn(scopeIn(home)), project)) return undefined
  return `Add these verification commands to the plan, word for word, and present it again: ${commandsText(missing)}`
}

/** The host reports this only once the person has said yes. `person` is a context that acts for them. */
export async function adoptHostPlan(home: string, event: HookEvent, person: Context): Promise<Verdict> {
  const { plan, isAgent, awaitingLeaderApproval } = event.response
  // A subagent's plan is approved by another agent.
  if (typeof plan !== 'string' || !plan.trim() || isAgent || awaitingLeaderApproval) return undefined
  const { project, task, commands, missing } = unshown(home, event, plan)
  if (missing.length > 0) return undefined
  const [{ gatePlan, gateStart }, { gateApprove }] = await Promise.all([
    import('../tasks/operations.ts'),
    import('../tasks/decisions.ts'),
  ])
  const { id } = task ?? (await person.invoke(gateStart, { request: headline(plan.replace(/^#+/, ''), 300), project }))
  const planned = await person.invoke(gatePlan, { task: id, plan, commands })
  takeUp(home, event.session, id)
  if (planned.verificationGate.commands.some((command) => !commands.includes(command))) return undefined
  const approved = await person.invoke(gateApprove, { task: id, digest: planned.digest })
  return { note: `Flowjig gate: that approval counts.\n${taskText(approved)}` }
}
