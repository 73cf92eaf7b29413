import { z } from 'zod'
import { idForm, runStatuses } from './names.ts'

// A refinement, because a pattern would be spelt out in every tool's listing.
export const macroId = z.string().refine((id) => idForm.test(id), 'An id is up to 57 letters, digits, "_" and "-"')

export const values = z.record(z.string(), z.unknown())

export const page = (usual: number) => ({
  limit: z.int().min(1).max(1000).default(usual).describe('The most to return.'),
  offset: z.int().min(0).default(0).describe('How many to pass over.'),
})

export const issueShape = z.object({
  severity: z.enum(['error', 'warning']),
  message: z.string(),
  step: z.string().optional(),
  path: z.array(z.union([z.string(), z.number()])).optional(),
  line: z.number().optional(),
})

export type Issue = z.output<typeof issueShape>

export const isError = ({ severity }: Issue): boolean => severity === 'error'

export const describeIssue = ({ severity, step, line, message }: Issue): string =>
  [severity === 'warning' && 'warning', line && `line ${line}`, step, message].filter(Boolean).join(': ')

export const describeIssues = (issues: Issue[]): string =>
  [...issues.slice(0, 20).map(describeIssue), issues.length > 20 && `… and ${issues.length - 20} more`]
    .filter(Boolean)
    .join('\n')

export const runShape = z.object({
  runId: z.string(),
  macro: z.string(),
  version: z.number(),
  status: z.enum(runStatuses),
  dryRun: z.boolean(),
  actor: z.string(),
  startedAt: z.string(),
  ms: z.number().optional().describe('From its start to its end.'),
  error: z.string().optional(),
  stoppedAt: z.array(z.string()).optional().describe('The keys of the steps that failed, or that wait for a person.'),
})

export const isFilePath = (source: unknown): source is string =>
  typeof source === 'string' && /^[^\n{]+\.(?:ya?ml|json)$/i.test(source) && !source.includes(': ')

export const macroSource = z.union([z.string(), values]).describe('YAML or JSON text, a file, or the macro itself.')
