import { z } from 'zod'
import { sources } from './settings.ts'

export const problem = z.object({ path: z.string(), severity: z.enum(['error', 'warning']), message: z.string() })
export type Problem = z.output<typeof problem>

export const listing = z.object({
  name: z.string(),
  description: z.string(),
  category: z.string(),
  source: z.enum(sources),
})
export type Listing = z.output<typeof listing>

export const modes = ['explain', 'chore', 'debug', 'review', 'plan', 'write', 'build'] as const
export type Mode = (typeof modes)[number]

const step = z.object({
  name: z.string(),
  role: z.enum(['prepare', 'main', 'support', 'finish']),
  score: z.number(),
  why: z.string(),
})
export type Step = z.output<typeof step>

export const route = z.object({
  id: z.string(),
  mode: z.enum(modes),
  fits: z.boolean().describe('Whether an installed skill is about this request.'),
  skills: z.array(step).describe('In the order of use.'),
  first: z.string().optional().describe('The skill to load now.'),
  penalties: z.array(z.object({ name: z.string(), penalty: z.number(), why: z.string() })),
  rules: z.array(z.string()).describe('Each outranks those after it.'),
  why: z.string(),
})
export type Route = z.output<typeof route>

export const problemLine = ({ path, severity, message }: Problem): string => `${severity} ${path}: ${message}`
