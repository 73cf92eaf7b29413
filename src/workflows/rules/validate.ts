import type { Scope } from '../../core/services.ts'
import { readWorkflow, type Source } from '../draft/read.ts'
import type { Workflow } from '../workflow.ts'
import { loadChecker } from './checker.ts'
import { type Change, type Issue, isValid } from './issue.ts'

/** Errors in the text itself, which come before any rule. */
export const syntaxIssues = ({ problems }: Source): Issue[] =>
  problems.map(({ node, message, line, column }) => ({
    rule: 'syntax',
    severity: 'error',
    ...(node !== undefined && { node }),
    path: '',
    message,
    ...(line && { line, column }),
  }))

const issuesOf = (source: Source, check: (workflow: unknown) => Issue[]) => [
  ...syntaxIssues(source),
  ...(source.unreadable ? [] : check(source.workflow)),
]

/** Checks a draft or n8n's JSON, given as text, as an object or by its path. */
export async function validate(scope: Scope, input: unknown): Promise<{ valid: boolean; issues: Issue[] }> {
  const issues = issuesOf(await readWorkflow(scope, input), (await loadChecker(scope)).check)
  return { valid: isValid(issues), issues }
}

export interface Mended {
  source: Source
  workflow: Workflow
  fixes: Change[]
  /** What is left. */
  issues: Issue[]
}

/** Repairs a copy. A draft with errors of syntax is only checked: writing it back would lose what was not read. */
export async function mend(scope: Scope, input: unknown): Promise<Mended> {
  const source = await readWorkflow(scope, input)
  const { check, repair } = await loadChecker(scope)
  if (source.problems.length === 0) return { source, ...repair(source.workflow) }
  return { source, workflow: source.workflow, fixes: [], issues: issuesOf(source, check) }
}
