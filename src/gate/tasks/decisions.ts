import { z } from 'zod'
import { type Context, operation } from '../../core/operation.ts'
import { projectField, taskField, taskSchema } from '../schemas.ts'
import { headline, taskLine } from '../text.ts'

// What only the person decides.

const lifecycle = () => import('./lifecycle.ts')
const views = () => import('./view.ts')

const task = taskField.optional().describe('Needed when several would fit.')

const waiting = async (context: Context, id?: string) =>
  (await lifecycle()).taskMeant(context, id, ({ approval }) => !approval)

export const gateApprove = operation({
  name: 'gate_approve',
  description: 'Read a plan and approve it, with its verification commands.',
  effect: 'write',
  input: z.object({ task, digest: z.string().optional().describe('Refuse unless the plan still has this digest.') }),
  output: taskSchema,
  commands: [{ usage: 'gate approve [task]', example: 'flowjig gate approve', confirm: true }],
  async approval(input, context) {
    const shown = await waiting(context, input.task)
    // The yes is for this very plan, though the agent may change it while the person reads.
    input.task = shown.id
    input.digest ??= shown.digest
    return { question: (await lifecycle()).questionFor(shown) }
  },
  async handler({ task, digest }, context) {
    const { id } = await waiting(context, task)
    return (await views()).viewOf((await lifecycle()).approve(context, id, digest, context.caller.name))
  },
  text: (approved) => `Approved. Tell the agent to go on.\n${taskLine(approved)}`,
})

export const gateReject = operation({
  name: 'gate_reject',
  description: 'Reject a plan, or take an approval back. The agent sees the reason.',
  effect: 'write',
  input: z.object({ task, reason: z.string().max(2000).default('No reason was given.').describe('What to change.') }),
  output: taskSchema,
  commands: [{ usage: 'gate reject [task]', example: 'flowjig gate reject --reason "Keep the old endpoint"' }],
  approval: ({ task = 'waiting' }) => ({ question: `Reject the plan of the task ${task}?` }),
  async handler({ task, reason }, context) {
    const { id } = await waiting(context, task)
    return (await views()).viewOf((await lifecycle()).reject(context, id, reason))
  },
  text: (rejected) => `Rejected.\n${taskLine(rejected)}`,
})

export const gateClose = operation({
  name: 'gate_close',
  description: 'End a task, verified or not. Its approval then unlocks nothing.',
  effect: 'write',
  input: z.object({ task: taskField.describe('The task’s id.') }),
  output: taskSchema,
  commands: [{ usage: 'gate close <task>', example: 'flowjig gate close t1a2b3c4d', confirm: true }],
  async approval({ task }, context) {
    const { request } = (await import('../store.ts')).getTask(context, task)
    return { question: `Close the task “${headline(request)}”?` }
  },
  async handler({ task }, context) {
    return (await views()).viewOf((await lifecycle()).close(context, task, context.caller.name))
  },
  text: taskLine,
})

const pauseSchema = z.object({ project: z.string(), pausedUntil: z.number().optional() })

async function pause(context: Context, folder: string | undefined, minutes: number) {
  const [{ change, gateTables, record }, { projectAt }] = await Promise.all([import('../store.ts'), lifecycle()])
  const project = await projectAt(context, folder)
  const until = Date.now() + Math.round(minutes * 60_000)
  change(context, () => {
    context.use(gateTables).run('INSERT OR REPLACE INTO gate_pauses VALUES (?, ?)', project, until)
    context.use(gateTables).run('DELETE FROM gate_pauses WHERE until <= ?', Date.now())
    record(context, { project }, minutes > 0 ? 'paused' : 'resumed', `by ${context.caller.name}`)
  })
  return { project, pausedUntil: minutes > 0 ? until : undefined }
}

export const gatePause = operation({
  name: 'gate_pause',
  description: 'Let agents edit and stop freely in a project for a while.',
  effect: 'write',
  input: z.object({
    minutes: z.number().positive().max(525_600).default(60).describe('How long: an hour unless given.'),
    project: projectField,
  }),
  output: pauseSchema,
  commands: [{ usage: 'gate pause', example: 'flowjig gate pause --minutes 30', confirm: true }],
  approval: ({ minutes, project = 'this project' }) => ({
    question: `Pause the gate in ${project} for ${minutes} minutes?`,
  }),
  handler: ({ project, minutes }, context) => pause(context, project, minutes),
  text: ({ project, pausedUntil = 0 }) =>
    `The gate is paused in ${project} until ${new Date(pausedUntil).toLocaleString()}.`,
})

export const gateResume = operation({
  name: 'gate_resume',
  description: 'End a pause of the gate.',
  effect: 'write',
  input: z.object({ project: projectField }),
  output: pauseSchema,
  commands: [{ usage: 'gate resume', example: 'flowjig gate resume' }],
  handler: ({ project }, context) => pause(context, project, 0),
  text: ({ project }) => `The gate is on in ${project}.`,
})
