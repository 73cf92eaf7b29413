import { defaultWorkspace } from '../../core/caller.ts'
import { Services } from '../../core/services.ts'
import type { Change, Issue } from '../../workflows/rules/issue.ts'
import type { Workflow } from '../../workflows/workflow.ts'

/** A draft or n8n's JSON, as text or as an object, or the path of a file that holds one. */
export type WorkflowInput = string | object

// These functions store nothing and hold nothing open, so they share one scope and need no closing.
const scope = new Services({}).scope(defaultWorkspace)

const load = () =>
  Promise.all([
    import('../../workflows/rules/validate.ts'),
    import('../../workflows/draft/read.ts'),
    import('../../workflows/draft/write.ts'),
    import('../../workflows/catalog/load.ts'),
  ]).then(([rules, read, write, catalog]) => ({ ...rules, ...read, ...write, ...catalog }))

// An import() takes longer than checking a small workflow does, even of a module that is loaded.
let loaded: ReturnType<typeof load> | undefined
const modules = () => {
  loaded ??= load()
  return loaded
}

/** Finds what would fail or run wrongly. Whatever is malformed gives issues, not an exception. */
export async function validateWorkflow(workflow: WorkflowInput): Promise<{ valid: boolean; issues: Issue[] }> {
  return (await modules()).validate(scope, workflow)
}

/** Mends, in a copy, what has exactly one right answer. `issues` is what is left. */
export async function fixWorkflow(
  input: WorkflowInput,
): Promise<{ workflow: Workflow; fixes: Change[]; issues: Issue[] }> {
  const { workflow, fixes, issues } = await (await modules()).mend(scope, input)
  return { workflow, fixes, issues }
}

export async function fromDraft(draft: WorkflowInput): Promise<Workflow> {
  return (await modules()).requireWorkflow(scope, draft)
}

export async function toDraft(workflow: WorkflowInput): Promise<string> {
  const { writeDraft, loadCatalog } = await modules()
  return writeDraft(await fromDraft(workflow), await loadCatalog(scope))
}
