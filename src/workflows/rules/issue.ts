import { z } from 'zod'

export const severities = ['error', 'warning', 'info'] as const

/** Stands for the rule in a finding that says that a rule could not finish. */
export const unchecked = 'unchecked'

export const issueSchema = z.object({
  rule: z.string(),
  severity: z
    .enum(severities)
    .describe("An error will fail or do the wrong thing. A warning is worth a person's time."),
  node: z.string().optional(),
  path: z.string().describe('Within the node; for links and the rest, from the top of the workflow.'),
  message: z.string(),
  line: z.number().optional(),
  column: z.number().optional(),
})

/** An issue in a file or a deployed workflow. */
export const locatedSchema = issueSchema.extend({
  source: z.string().describe("The file, or the workflow's id."),
  endLine: z.number().optional(),
  endColumn: z.number().optional(),
  frame: z.string().optional().describe('The line, with marks under the place.'),
  fixable: z.boolean().optional(),
})

/** A change that repair made. Its message says what was changed. */
export const changeSchema = issueSchema.omit({ severity: true })

export type Issue = z.output<typeof issueSchema>
export type Located = z.output<typeof locatedSchema>
export type Change = z.output<typeof changeSchema>

export const isValid = (issues: Issue[]): boolean => issues.every(({ severity }) => severity !== 'error')

/** One line, as people and models read it. */
export function formatIssue(issue: Issue | Change): string {
  const where = [issue.line && `${issue.line}:${issue.column}`, issue.node && JSON.stringify(issue.node), issue.path]
    .filter(Boolean)
    .join(' ')
  return `${'severity' in issue ? issue.severity : 'fixed'}${where && ` ${where}`}: ${issue.message} [${issue.rule}]`
}
