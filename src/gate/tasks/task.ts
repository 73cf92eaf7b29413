import type { LatchedTask } from '../latch.ts'
import type { Evidence, TaskView } from '../schemas.ts'
import type { Tree } from '../verification/tree.ts'

type Derived = 'state' | 'awaitsApproval' | 'finalWorkflow' | 'firstSkillToLoad' | 'nextAction' | 'auditRef'

export interface Task extends Omit<TaskView, Derived | 'evidence'> {
  /** The skills for before the plan is approved, and for after. */
  skills: { prepare: string[]; work: string[] }
  /** The working tree when its first plan was proposed. */
  baseline?: Tree
  evidence?: Evidence & { tree: Tree }
  /** Failed verifications in a row. */
  failures: number
  /** A host's session has taken it up. */
  taken?: boolean
  /** The working tree when a plan of it was first approved. The plan may have changed since. */
  unlocked?: { at: number; tree: Tree }
}

/** How often an agent is sent back, or may fail, before the person is told. */
export const tries = 3

export function waitsFor({ approval, memories }: Task): LatchedTask['waitsFor'] {
  if (!approval) return 'approval'
  return memories.some(({ accepted }) => accepted === undefined) ? 'memories' : undefined
}

/** The state as last stored. Whether an open task's evidence still holds takes a look at the tree. */
export function stateOf(task: Task): TaskView['state'] {
  if (task.size === 'question' && !task.plan) return 'ready'
  if (task.evidence?.passed) return 'verified'
  if (task.closedAt) return 'closed'
  const waiting = waitsFor(task)
  return waiting === 'approval' ? 'brainstorming_required' : waiting ? 'awaiting_memory_confirmation' : 'ready'
}
