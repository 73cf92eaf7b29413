import type { z } from 'zod'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { actionFor } from '../catalog/actions.ts'
import { briefNode } from '../catalog/explain/explain.ts'
import { finderFor, type Pick } from '../catalog/search/finder.ts'
import { readWorkflow, workflowOf } from '../draft/read.ts'
import { loadChecker } from '../rules/checker.ts'
import { type Change, formatIssue, type Issue, isValid } from '../rules/issue.ts'
import { type trialResult, trialText } from '../trial/result.ts'
import type { Workflow } from '../workflow.ts'
import { type Attempt, ResponseParseError, ValidationError } from './errors.ts'
import type { Model } from './models/model.ts'
import { isSame } from './plan/plan.ts'
import type { writePrompt } from './prompt.ts'
import { type Reply, replyIn, tool } from './reply.ts'

const temperatures = [0.3, 0.3, 0]

type Trial = z.output<typeof trialResult>

export interface Job {
  model: Model
  prompt: Awaited<ReturnType<typeof writePrompt>>
  task: string
  /** Where to try each valid workflow, if anywhere. */
  trial?: { local?: boolean }
  /** What is checked and deployed, from what the model wrote. */
  finish(workflow: Workflow): Workflow
  /** Errors that were there before the model's change, which it need not mend. */
  excused?(issue: Issue): boolean
}

interface Judged {
  reply: Reply
  /** Undefined where the draft could not be compiled. */
  workflow?: Workflow
  /** Before and after repair. */
  found: Issue[]
  issues: Issue[]
  fixes: Change[]
  trial?: Trial
  notes: string[]
}

async function judge(context: Context, job: Job, reply: Reply): Promise<Judged> {
  const { check, repair } = await loadChecker(context)
  const unreadable = (message: string, node?: string): Issue => ({
    rule: 'draft',
    severity: 'error',
    node,
    path: '',
    message,
  })
  const source = await readWorkflow(context, reply.draft)
  const problems = source.problems.map(({ message, node, line }) =>
    unreadable(line ? `Line ${line}: ${message}` : message, node),
  )
  let written: Workflow
  try {
    written = job.finish(workflowOf(source))
  } catch (error) {
    if (!(error instanceof FlowjigError)) throw error
    const found = [...problems, ...(source.unreadable ? [] : check(source.workflow))]
    const issues = isValid(found) ? [unreadable(error.message)] : found
    return { reply, found: issues, issues, fixes: [], notes: [] }
  }
  const counts = (issue: Issue) => !job.excused?.(issue)
  const found = check(written).filter(counts)
  const { workflow, fixes, issues } = found.length > 0 ? repair(written) : { workflow: written, fixes: [], issues: [] }
  const judged: Judged = { reply, workflow, found, issues: issues.filter(counts), fixes, notes: [] }
  if (!job.trial || !isValid(judged.issues)) return judged

  context.progress('Trying it on n8n, with stand-ins…')
  const names = new Set(workflow.nodes.map(({ name }) => name))
  const outputs = Object.fromEntries(Object.entries(reply.outputs ?? {}).filter(([name]) => names.has(name)))
  try {
    judged.trial = (await context.invoke('workflow_trial', {
      workflow,
      input: reply.input,
      outputs,
      ...job.trial,
    })) as Trial
  } catch (error) {
    context.signal?.throwIfAborted()
    judged.notes.push(`It could not be tried: ${messageOf(error)}`)
  }
  return judged
}

/** An expression that comes out empty on the model's own samples is likely a mistake; on made-up data it says nothing. */
const cameOutEmpty = ({ trial }: Judged) =>
  trial && trial.empty.length > 0 && !trial.steps.some(({ guessed }) => guessed)

/** What to mend, with fuller signatures of the nodes at fault. */
function feedback(context: Context, { prompt: { catalog } }: Job, { reply, workflow, issues, trial }: Judged): string {
  const blamed = new Set([...issues.map(({ node }) => node), trial?.error?.node])
  const lacking = (workflow?.nodes ?? []).flatMap(({ name, type, typeVersion, parameters }): Pick[] => {
    if (!blamed.has(name)) return []
    const node = catalog.node(type, typeVersion) ?? catalog.node(type)
    if (node) return [{ node, action: actionFor(node, parameters) }]
    return finderFor(context, catalog).search(`${type.slice(type.lastIndexOf('.') + 1)} ${name}`, 2)
  })
  const wanted = lacking.filter((pick, at) => lacking.findIndex((other) => isSame(other, pick)) === at).slice(0, 5)
  return [
    `Your last draft:\n\`\`\`yaml\n${reply.draft}\`\`\``,
    issues
      .filter(({ severity }) => severity !== 'info')
      .slice(0, 30)
      .map(formatIssue)
      .join('\n'),
    trial &&
      `A trial on sample data. If a sample is at fault and not the draft, give better input and outputs.\n${trialText(trial)}`,
    wanted.map((pick) => briefNode(catalog, pick, 1500)).join('\n'),
    'Mend it, and hand in the whole draft again.',
  ]
    .filter(Boolean)
    .join('\n\n')
}

/**
 * Asks the model up to three times. Each question stands alone, with the last draft and its findings, so that it costs
 * no more than the one before. A valid workflow whose trial keeps failing is returned with that trial.
 */
export async function generate(context: Context, job: Job) {
  const { logger } = context.options
  const system = `You write n8n workflows. Call ${tool.name} with a draft that does all that is asked, and no more.\n\n${job.prompt.prompt}`
  const attempts: Attempt[] = []
  let last: Judged | undefined
  let valid: (Judged & { workflow: Workflow }) | undefined
  let correction = ''
  let said = ''
  for (const [at, wanted] of temperatures.entries()) {
    const attempt = at + 1
    context.progress(`Asking ${job.model.name}${at > 0 ? ` again (${attempt} of ${temperatures.length})` : ''}…`)
    logger?.debug('Calling the model', { model: job.model.name, attempt })
    const start = Date.now()
    const question = { system, user: `${job.task}\n\n${correction}`.trim(), tool, forced: true, temperature: wanted }
    const answer = await job.model.ask(question).catch((error) => {
      // What was paid for is not thrown away for the sake of a better one.
      if (!valid || context.signal?.aborted) throw error
      valid.notes.push(messageOf(error))
    })
    if (!answer) break
    const { temperature, tokensInput, tokensOutput, tokensCached, stopped } = answer
    const reply = stopped ? undefined : replyIn(answer)
    const judged = reply && (await judge(context, job, reply))
    const validationPassed = Boolean(judged?.workflow && isValid(judged.issues))
    const outcome = { validationPassed, issues: judged?.found ?? [], trialPassed: judged?.trial?.ok }
    attempts.push({
      attempt,
      temperature,
      durationMs: Date.now() - start,
      tokensInput,
      tokensOutput,
      tokensCached,
      ...outcome,
    })
    logger?.info('Attempt ended', { ...attempts[at] })
    if (!judged) {
      said =
        stopped === 'length'
          ? 'its reply ran past the limit of length. Ask for a smaller workflow'
          : `it said: ${answer.text.trim().slice(0, 300) || 'nothing'}`
      if (stopped) break
      correction = `${last ? feedback(context, job, last) : ''}\n\nAnswer with the YAML draft, not with prose.`
      continue
    }
    last = judged
    const passes = judged.trial?.ok !== false
    if (validationPassed && judged.workflow && (passes || !valid?.trial?.ok))
      valid = { ...judged, workflow: judged.workflow }
    // An empty value may be meant, so the model is told of it once.
    if (validationPassed && passes && !(at === 0 && cameOutEmpty(judged))) break
    const errors = judged.issues.filter(({ severity }) => severity === 'error').map(formatIssue)
    const reason = errors[0] ?? judged.trial?.error?.message ?? 'an expression came out empty in the trial'
    context.progress(`Not right yet: ${reason}${errors.length > 1 ? ` (and ${errors.length - 1} more)` : ''}`)
    logger?.warn('The workflow is not right yet', { attempt, errors, trial: judged.trial?.error?.message })
    correction = feedback(context, job, judged)
  }
  if (valid) {
    const { workflow, issues, fixes, trial, notes } = valid
    return { workflow, issues, fixes, trial, notes, attempts, generationAttempts: attempts.length }
  }
  if (!last) throw new ResponseParseError(`${job.model.name} gave no workflow: ${said}`)
  const errors = last.issues.filter(({ severity }) => severity === 'error').map(formatIssue)
  const message = `After ${attempts.length} attempts the workflow still has errors:\n${errors.join('\n')}\n\nThe last draft:\n${last.reply.draft}`
  throw new ValidationError(message, last.issues, { attempts })
}
