import type { z } from 'zod'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { actionFor } from '../catalog/actions.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { briefNode } from '../catalog/explain/explain.ts'
import { finderFor, type Pick } from '../catalog/search/finder.ts'
import { readWorkflow, soundWorkflowOf } from '../draft/read.ts'
import { loadChecker } from '../rules/checker.ts'
import { type Change, formatIssue, type Issue, isValid } from '../rules/issue.ts'
import { type trialResult, trialText } from '../trial/result.ts'
import type { Workflow } from '../workflow.ts'
import { isSame } from './plan/plan.ts'
import type { Reply } from './reply.ts'

type Trial = z.output<typeof trialResult>

/** A workflow that was checked and repaired. */
export interface Mended {
  workflow: Workflow
  /** Before repair, and after. */
  found: Issue[]
  issues: Issue[]
  fixes: Change[]
  /** The nodes that the model answers for, where that is not all of them. */
  changed?: Set<string>
}

export interface Reviewer {
  mend(workflow: Workflow): Promise<Mended>
  /** Where to try each valid workflow, if anywhere. */
  trial?: { local?: boolean }
}

/** It has no workflow where the draft could not be compiled. */
export type Review = Omit<Mended, 'workflow'> & { reply: Reply; workflow?: Workflow; trial?: Trial; notes: string[] }

export const draftIssue = (message: string, node?: string): Issue => ({
  rule: 'syntax',
  severity: 'error',
  node,
  path: '',
  message,
})

/** Compiles, checks, repairs and tries what a model wrote. */
export async function review(context: Context, reviewer: Reviewer, reply: Reply): Promise<Review> {
  const source = await readWorkflow(context, reply.draft)
  let written: Workflow
  try {
    written = soundWorkflowOf(source)
  } catch (error) {
    if (!(error instanceof FlowjigError)) throw error
    // The rules run too, so that one more attempt can mend everything.
    const found = [
      ...source.problems.map(({ message, node, line }) =>
        draftIssue(line ? `Line ${line}: ${message}` : message, node),
      ),
      ...(source.unreadable ? [] : (await loadChecker(context)).check({ ...source.workflow, name: 'Named later' })),
    ]
    const issues = isValid(found) ? [draftIssue(error.message)] : found
    return { reply, found: issues, issues, fixes: [], notes: [] }
  }
  const reviewed = { ...(await reviewer.mend(written)), reply, notes: [] }
  if (!reviewer.trial || !isValid(reviewed.issues)) return reviewed

  context.progress('Trying it on n8n, with stand-ins…')
  const { workflow } = reviewed
  const outputs = Object.entries(reply.outputs ?? {}).filter(([name]) =>
    workflow.nodes.some((node) => node.name === name),
  )
  try {
    const sample = { input: reply.input, outputs: Object.fromEntries(outputs) }
    return {
      ...reviewed,
      trial: (await context.invoke('workflow_trial', { workflow, ...sample, ...reviewer.trial })) as Trial,
    }
  } catch (error) {
    context.signal?.throwIfAborted()
    return { ...reviewed, notes: [`It could not be tried: ${messageOf(error)}`] }
  }
}

/** Whether the trial failed in a way that is the model's to mend. */
export const failedTrial = ({ trial, changed }: Review): boolean =>
  trial?.ok === false && (!changed || !trial.error?.node || changed.has(trial.error.node))

/** An expression that comes out empty on the model's own samples is likely a mistake; on made-up data it says nothing. */
export function cameOutEmpty({ trial, changed }: Review): boolean {
  const steps = trial?.steps ?? []
  const guessed = steps.findIndex((step) => step.guessed)
  const sure = (guessed < 0 ? steps : steps.slice(0, guessed + 1)).map(({ node }) => node)
  return Boolean(trial?.empty.some(({ node }) => sure.includes(node) && (changed?.has(node) ?? true)))
}

/** What to mend, with fuller signatures of the nodes at fault. */
export function feedback(context: Context, catalog: Catalog, { reply, workflow, issues, trial }: Review): string {
  const blamed = new Set([...issues.map(({ node }) => node), trial?.error?.node])
  const picks = (workflow?.nodes ?? []).flatMap(({ name, type, typeVersion, parameters }): Pick[] => {
    if (!blamed.has(name)) return []
    const node = catalog.node(type, typeVersion) ?? catalog.node(type)
    if (node) return [{ node, action: actionFor(node, parameters) }]
    return finderFor(context, catalog).search(`${type.slice(type.lastIndexOf('.') + 1)} ${name}`, 2)
  })
  const distinct = picks.filter((pick, at) => picks.findIndex((other) => isSame(other, pick)) === at).slice(0, 5)
  return [
    `Your last draft:\n\`\`\`yaml\n${reply.draft}\`\`\``,
    issues
      .filter(({ severity }) => severity !== 'info')
      .slice(0, 30)
      .map(formatIssue)
      .join('\n'),
    trial &&
      `A trial on sample data. If a sample is at fault and not the draft, give better input and outputs.\n${trialText(trial)}`,
    distinct.map((pick) => briefNode(catalog, pick, 1500)).join('\n'),
    'Mend it, and hand in the whole draft again.',
  ]
    .filter(Boolean)
    .join('\n\n')
}
