import { z } from 'zod'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import { operation } from '../../core/operation.ts'
import { commandField, eventSchema, evidenceSchema, projectField, taskField, taskSchema } from '../schemas.ts'
import { evidenceText, lines, taskLine, taskText } from '../text.ts'
import { gateApprove } from './decisions.ts'

const lifecycle = () => import('./lifecycle.ts')
const views = () => import('./view.ts')
const store = () => import('../store.ts')

const prose = (most: number) =>
  z
    .string()
    .trim()
    .min(1)
    .refine((text) => text.length <= most, `It may have ${most} characters`)

export const gateStart = operation({
  name: 'gate_start',
  description: 'Open a task before changing any file. Returns what to do next.',
  toolset: 'gate',
  effect: 'write',
  input: z.object({
    request: prose(50_000).optional().describe('What the person asked, in their words.'),
    task: taskField.optional().describe('Or a task to take up again.'),
    project: projectField,
  }),
  output: taskSchema,
  commands: [{ usage: 'gate start [request...]', example: 'flowjig gate start Add paging to the orders list' }],
  local: () => true,
  async handler({ request, task, project }, context) {
    const [{ start, projectAt }, { viewOf }] = await Promise.all([lifecycle(), views()])
    if (task) return viewOf((await store()).getTask(context, task))
    if (!request) throw new GuardError('Give the request, or a task to take up again.')
    return viewOf(await start(context, await projectAt(context, project), request))
  },
  text: taskText,
})

export const gatePlan = operation({
  name: 'gate_plan',
  description: 'Put a plan to the person. Edits are allowed once they approve it; a changed plan needs a new approval.',
  toolset: 'gate',
  effect: 'write',
  input: z.object({
    task: taskField,
    plan: prose(50_000).describe('What will change. One line for a chore.'),
    commands: z
      .array(commandField)
      .max(20)
      .optional()
      .describe('Shell commands that prove it, if not the proposed ones.'),
  }),
  output: taskSchema,
  commands: [
    {
      usage: 'gate plan <task> <plan...>',
      example: 'flowjig gate plan t1a2b3c4d "Page by cursor" --commands "npm test"',
    },
  ],
  local: () => true,
  async handler({ task: id, plan, commands }, context) {
    const [{ setPlan }, { viewOf }] = await Promise.all([lifecycle(), views()])
    const task = setPlan(context, id, plan, commands)
    if (task.approval) return viewOf(task)
    try {
      // Whoever proposes a plan does so as an agent: only an answer to the question approves it.
      const caller = { ...context.caller, kind: 'agent' } as const
      return await context.invoke(gateApprove, { task: id, digest: task.digest }, { caller })
    } catch (error) {
      if (error instanceof FlowjigError && error.code === 'denied') return viewOf(task)
      throw error
    }
  },
  text: taskText,
})

export const gateStatus = operation({
  name: 'gate_status',
  description: 'Show a task’s state, plan and evidence, or the project’s open tasks.',
  toolset: 'gate',
  effect: 'read',
  input: z.object({ task: taskField.optional(), project: projectField }),
  output: z.object({
    project: z.string(),
    pausedUntil: z.number().optional(),
    tasks: z.array(taskSchema),
    trail: z.array(eventSchema).describe('The latest changes that no approved plan covered.'),
  }),
  commands: [{ usage: 'gate status [task]', example: 'flowjig gate status' }],
  local: ({ task }) => !task,
  async handler(input, context) {
    const [{ statusOf }, { projectAt }] = await Promise.all([import('./reports.ts'), lifecycle()])
    const task = input.task ? (await store()).getTask(context, input.task) : undefined
    return statusOf(context, task?.project ?? (await projectAt(context, input.project)), task)
  },
  text({ project, pausedUntil, tasks, trail }) {
    const [only] = tasks.length === 1 ? tasks : []
    return lines(
      pausedUntil !== undefined && `The gate is paused until ${new Date(pausedUntil).toISOString()}.`,
      ...trail.map(({ at, detail }) => `Changed outside a plan, ${new Date(at).toISOString()}: ${detail}`),
      tasks.length === 0 && `No task is open in ${project}.`,
      ...(only ? [taskText(only), only.plan && `Plan: ${only.plan}`] : tasks.map(taskLine)),
      only?.evidence && evidenceText(only.evidence),
    )
  },
})

export const gateVerify = operation({
  name: 'gate_verify',
  description: 'Run the plan’s approved commands. Call it after the last edit, before saying that work is done.',
  toolset: 'gate',
  effect: 'write',
  input: z.object({ task: taskField.optional() }),
  output: taskSchema,
  commands: [{ usage: 'gate verify [task]', example: 'flowjig gate verify' }],
  local: () => true,
  async handler({ task }, context) {
    const [{ taskMeant, verify }, { viewOf }] = await Promise.all([lifecycle(), views()])
    return viewOf(await verify(context, await taskMeant(context, task, ({ approval }) => approval)), [])
  },
  text: (task) => lines(task.evidence && evidenceText(task.evidence), taskText(task)),
  failed: ({ state }) => state !== 'verified',
})

export const gateCheck = operation({
  name: 'gate_check',
  description: 'Run the project’s verification commands without a task, for CI and git hooks.',
  effect: 'write',
  input: z.object({ project: projectField }),
  output: evidenceSchema,
  commands: [{ usage: 'gate check', example: 'flowjig gate check' }],
  local: () => true,
  approval: ({ project = 'this project' }) => ({ question: `Run the verification commands of ${project}?` }),
  async handler(input, context) {
    const project = await (await lifecycle()).projectAt(context, input.project)
    const { commands } = (await import('../verification/commands.ts')).verificationFor(project)
    if (commands.length === 0) {
      const example = '{"gate": {"verify": ["npm test"]}}'
      throw new FlowjigError('not-found', `${project} has no checks to run. List them in flowjig.json: ${example}`)
    }
    const { gatherEvidence } = await import('../verification/run.ts')
    return (await views()).withoutTree(await gatherEvidence(project, commands, context))
  },
  text: evidenceText,
  failed: ({ passed }) => !passed,
})

const limit = (usual: number) => z.int().min(1).max(100_000).default(usual).describe('The most to show.')

export const gateList = operation({
  name: 'gate_list',
  description: 'List the tasks of every project, latest first.',
  effect: 'read',
  input: z.object({
    project: z.string().optional().describe('Only this project’s.'),
    only: z.enum(['waiting', 'open', 'closed']).optional().describe('`waiting` is the plans that wait for approval.'),
    limit: limit(50),
    offset: z.int().min(0).default(0).describe('How many to skip.'),
  }),
  output: z.object({
    tasks: z.array(taskSchema),
    total: z.number(),
    projects: z.array(z.object({ project: z.string(), pausedUntil: z.number().optional() })),
  }),
  commands: [{ usage: 'gate list', example: 'flowjig gate list --only waiting' }],
  handler: async (input, context) => (await import('./reports.ts')).listTasks(context, input),
  text: ({ tasks }) => tasks.map((task) => `${taskLine(task)}  (${task.project})`).join('\n') || 'No tasks.',
})

export const gateLog = operation({
  name: 'gate_log',
  description: 'Print the gate’s trail as JSON Lines: each change of state, approval and verification.',
  effect: 'read',
  input: z.object({ task: taskField.optional().describe('Only this task’s.'), limit: limit(1000) }),
  output: z.object({ events: z.array(eventSchema) }),
  commands: [{ usage: 'gate log [task]', example: 'flowjig gate log > gate.jsonl' }],
  handler: async (input, context) => ({ events: (await import('./reports.ts')).trailOf(context, input) }),
  text: ({ events }) => events.map((event) => JSON.stringify(event)).join('\n'),
})
