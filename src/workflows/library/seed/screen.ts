import { FlowjigError } from '../../../core/errors.ts'
import type { Scope } from '../../../core/services.ts'
import type { Catalog } from '../../catalog/catalog.ts'
import { readWorkflow, soundWorkflowOf } from '../../draft/read.ts'
import { checkWorkflow } from '../../rules/check.ts'
import { isValid } from '../../rules/issue.ts'
import type { Workflow } from '../../workflow.ts'
import type { Reason } from '../shapes.ts'

/** A model copies what it is shown, so it is shown nobody's program or shell command. */
const barred: [Reason, RegExp][] = [
  ['command', /\.executeCommand(Tool)?$/],
  ['ssh', /\.ssh(Tool)?$/],
  ['code', /\.(code|toolCode|function|functionItem|aiTransform)$/],
]

/** The workflow, or the first reason to leave it out. Rules that the user has switched off count here too. */
export async function screen(scope: Scope, catalog: Catalog, given: unknown, name: string): Promise<Workflow | Reason> {
  let workflow: Workflow
  try {
    workflow = soundWorkflowOf(await readWorkflow(scope, given))
  } catch (error) {
    if (error instanceof FlowjigError) return 'unreadable'
    throw error
  }
  const [reason] = barred.find(([, types]) => workflow.nodes.some(({ type }) => types.test(type))) ?? []
  if (reason) return reason
  const named = { ...workflow, name: workflow.name || name }
  const issues = checkWorkflow(named, catalog)
  return issues.some(({ rule }) => rule === 'secret') ? 'secret' : isValid(issues) ? named : 'errors'
}
