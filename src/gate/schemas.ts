import { z } from 'zod'

export const projectField = z.string().min(1).optional().describe('Its folder, if not the current one.')
export const taskField = z.string().min(1).max(64)

/** One visible line, so that the person sees all that they approve. */
export const commandField = z
  .string()
  .trim()
  .min(1)
  .refine((command) => command.length <= 2000, 'A command may have 2,000 characters')
  .refine((command) => !/[\p{Cc}\p{Cf}]/u.test(command), 'A command is one line, with no hidden characters')

const states = ['brainstorming_required', 'awaiting_memory_confirmation', 'ready', 'verified', 'closed'] as const
export const memoryKinds = ['fact', 'decision', 'preference', 'outcome'] as const

export const memorySchema = z.object({
  id: z.number(),
  project: z.string(),
  kind: z.enum(memoryKinds),
  text: z.string(),
  status: z.enum(['proposed', 'kept', 'faded']),
  accepted: z.number(),
  rejected: z.number(),
  strength: z.number().describe('From 0 to 1. A rejection halves it, and an acceptance restores it.'),
  createdAt: z.number(),
})
export type Memory = z.output<typeof memorySchema>

const resultSchema = z.object({
  command: z.string(),
  passed: z.boolean(),
  exitCode: z.number().nullable(),
  timedOut: z.boolean(),
  ms: z.number(),
  output: z.string().describe('Its start and its end, without secrets.'),
})
export type Result = z.output<typeof resultSchema>

export const evidenceSchema = z.object({
  passed: z.boolean(),
  at: z.number(),
  results: z.array(resultSchema),
  unsettled: z.array(z.string()).describe('Files that something else changed while the commands ran.'),
})
export type Evidence = z.output<typeof evidenceSchema>

export const taskSchema = z.object({
  id: z.string(),
  project: z.string(),
  request: z.string(),
  size: z.enum(['question', 'chore', 'specified', 'open']).describe('How much planning the request calls for.'),
  mode: z.string(),
  state: z.enum(states),
  plan: z.string().optional(),
  digest: z.string().optional().describe('Stands for the plan and its commands. An approval holds for one digest.'),
  awaitsApproval: z.boolean(),
  approval: z.object({ by: z.string(), at: z.number() }).optional(),
  feedback: z.string().optional().describe('Why the person rejected the last plan.'),
  memories: z.array(
    z.object({ id: z.number(), kind: z.enum(memoryKinds), text: z.string(), accepted: z.boolean().optional() }),
  ),
  finalWorkflow: z.array(z.string()).describe('The skills to use, in order.'),
  firstSkillToLoad: z.string().optional(),
  verificationGate: z.object({ commands: z.array(z.string()), reason: z.string() }),
  evidence: evidenceSchema.extend({ changedSince: z.array(z.string()) }).optional(),
  changed: z.array(z.string()).optional().describe('The files that the task had changed when it was last verified.'),
  nextAction: z.string(),
  auditRef: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
  closedAt: z.number().optional(),
})
export type TaskView = z.output<typeof taskSchema>

export const eventSchema = z.object({
  at: z.number(),
  project: z.string(),
  task: z.string().nullable(),
  event: z.string(),
  detail: z.string(),
})
export type GateEvent = z.output<typeof eventSchema>
