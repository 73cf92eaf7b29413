import { isDeepStrictEqual } from 'node:util'
import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { workflowEdit, workflowGet } from '../change/index.ts'
import { requireWorkflow } from '../draft/read.ts'
import { writeDraft } from '../draft/write.ts'
import { safely, trialOf } from '../library/record.ts'
import { loadChecker } from '../rules/checker.ts'
import { isValid } from '../rules/issue.ts'
import type { Workflow } from '../workflow.ts'
import { generate } from './attempts.ts'
import { type Order, withoutSecrets } from './build.ts'
import { ValidationError } from './errors.ts'
import { modelFor } from './models/model.ts'
import { writePrompt } from './prompt.ts'
import { draftIssue, type Mended } from './review.ts'

/** The names of the nodes that are new or differ. */
function changedNodes(before: Workflow, after: Workflow): Set<string> {
  const old = new Map(before.nodes.map((node) => [node.name, node]))
  const differs = after.nodes.filter(
    (node) => !isDeepStrictEqual({ ...node, position: 0 }, { ...old.get(node.name), position: 0 }),
  )
  return new Set(differs.map(({ name }) => name))
}

/** Has a model rewrite a deployed workflow's draft, and saves that as an edit, which keeps all that it leaves alone. */
export async function replace(context: Context, order: Order & { id: string }) {
  const { id, dryRun = false, local } = order
  const model = await modelFor(context, order.model)
  const { text: current, revision } = await context.invoke(workflowGet, { id, local })
  const before = await requireWorkflow(context, current)
  const { request, notes } = withoutSecrets(order.description)
  const prompt = await writePrompt(context, request, before)
  const { repair } = await loadChecker(context)
  const edit = (workflow: Workflow, options: { dryRun: boolean; activate?: boolean }) =>
    context.invoke(workflowEdit, { id, workflow: writeDraft(workflow, prompt.catalog), revision, local, ...options })

  /** Only what the change adds counts against it. */
  const issuesOf = (workflow: Workflow) =>
    edit(workflow, { dryRun: true }).then(
      ({ issues }) => issues,
      (error) => {
        if (error instanceof ValidationError) return error.issues
        if (error instanceof FlowjigError && error.code === 'invalid') return [draftIssue(error.message)]
        throw error
      },
    )

  async function mend(given: Workflow): Promise<Mended> {
    const written = { ...given, name: order.name ?? given.name ?? before.name }
    const changed = changedNodes(before, written)
    const found = await issuesOf(written)
    if (isValid(found)) return { workflow: written, found, issues: found, fixes: [], changed }
    // Repair may touch only the model's own work: its nodes, and the links if they needed none before.
    const repaired = repair(written)
    const linksWereSound = isDeepStrictEqual(repair(before).workflow.connections, before.connections)
    const workflow = {
      ...written,
      nodes: written.nodes.map(
        (node) => (changed.has(node.name) && repaired.workflow.nodes.find(({ name }) => name === node.name)) || node,
      ),
      connections: linksWereSound ? repaired.workflow.connections : written.connections,
    }
    const fixes = repaired.fixes.filter(({ node = '', path }) =>
      path.startsWith('connections') ? linksWereSound : changed.has(node),
    )
    return { workflow, found, issues: await issuesOf(workflow), fixes, changed }
  }

  const task = `This workflow is deployed:\n\`\`\`yaml\n${current}\`\`\`\nChange it as asked below, and hand in the whole draft. Keep all else exactly as it is: node names, versions, paths, credentials and redacted_ markers.\n\n${request}`
  const job = { model, prompt, request, task, mend, trial: order.trial && !dryRun ? { local } : undefined }
  return generate(context, job, async (made, recorder) => {
    const activate = order.activate && made.trial?.ok !== false
    if (order.activate && !activate) notes.push('It was not made live, as its trial failed.')
    const saved = await edit(made.workflow, { dryRun, activate })
    if (saved.saved) context.options.logger?.info('Workflow changed', { workflowId: id, name: saved.name })
    // A request for a change does not describe the workflow, so the entry keeps the one that it had.
    const facts = { request: undefined, origin: saved.url, workflowId: id, deployed: true, trial: trialOf(made.trial) }
    if (saved.saved) await safely(context, () => recorder.keep(made.workflow, facts))
    return {
      ...made,
      ...saved,
      draft: writeDraft(made.workflow, prompt.catalog),
      dryRun,
      activationRequired: !saved.active || saved.unpublished,
      notes: [...notes, ...made.notes, ...saved.notes],
    }
  })
}
