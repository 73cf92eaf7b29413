import { messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { mistakesIn, Recorder, safely, trialOf } from '../library/record.ts'
import { formatIssue, isValid } from '../rules/issue.ts'
import { type Attempt, ResponseParseError, ValidationError } from './errors.ts'
import type { Model } from './models/model.ts'
import type { Answer } from './models/provider.ts'
import type { writePrompt } from './prompt.ts'
import { replyIn, tool } from './reply.ts'
import { cameOutEmpty, failedTrial, feedback, type Review, type Reviewer, review } from './review.ts'

const temperatures = [0.3, 0.3, 0]

export interface Job extends Reviewer {
  model: Model
  prompt: Awaited<ReturnType<typeof writePrompt>>
  request: string
  /** All that the model is asked: the request, and for a change the workflow as it is. */
  task: string
}

const errorsOf = ({ issues }: Review) => issues.filter(({ severity }) => severity === 'error').map(formatIssue)

const noWorkflow = ({ name }: Model, { stopped, text }: Answer) =>
  new ResponseParseError(
    stopped === 'length'
      ? `The reply of ${name} ran past its limit of length. Ask for a smaller workflow or change.`
      : `${name} gave no workflow. It said: ${text.trim().slice(0, 300) || 'nothing'}`,
  )

function record(recorder: Recorder, { attempt: _, ...measures }: Attempt, reviewed: Review | undefined): void {
  const { validationPassed: valid, issues } = measures
  const { workflow, trial } = reviewed ?? {}
  const made = { versions: [], failed: mistakesIn(issues, valid, workflow), valid, trial: trialOf(trial) }
  recorder.attempt(made, workflow, measures)
}

/**
 * Asks the model up to three times. Each question stands alone, with the last draft and its findings, so that the third
 * costs no more than the second. A valid workflow whose trial keeps failing is returned with that trial.
 */
async function tryFor(context: Context, job: Job, recorder: Recorder) {
  const { logger } = context.options
  const { model, prompt } = job
  const system = `You write n8n workflows. Call ${tool.name} with a draft that does all that is asked, and no more.\n\n${prompt.prompt}`
  const attempts: Attempt[] = []
  let best: Review | undefined
  let failure: unknown
  let correction = ''
  for (const [at, wanted] of temperatures.entries()) {
    const attempt = at + 1
    context.progress(`Asking ${model.name}${at > 0 ? ` again (${attempt} of ${temperatures.length})` : ''}…`)
    logger?.debug('Calling the model', { model: model.name, attempt })
    const start = Date.now()
    const question = { system, user: `${job.task}\n\n${correction}`.trim(), tool, forced: true, temperature: wanted }
    const answer = await model.ask(question).catch((error) => {
      logger?.error('The model could not be called', { reason: messageOf(error) })
      // A valid workflow that was paid for is not thrown away for want of a better one.
      if (!best || context.signal?.aborted) throw error
      best.notes.push(messageOf(error))
    })
    if (!answer) break

    const reply = answer.stopped ? undefined : replyIn(answer)
    const reviewed = reply && (await review(context, job, reply))
    const validationPassed = Boolean(reviewed && isValid(reviewed.issues))
    const { temperature, tokensInput, tokensOutput, tokensCached } = answer
    const outcome = { validationPassed, issues: reviewed?.found ?? [], trialPassed: reviewed?.trial?.ok }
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
    await safely(context, () => record(recorder, attempts[at] as Attempt, reviewed))
    if (!reviewed) {
      if (!(failure instanceof ValidationError)) failure = noWorkflow(model, answer)
      if (answer.stopped) break
      correction = `${correction}\nAnswer with the YAML draft, not with prose.`
      continue
    }

    const errors = errorsOf(reviewed)
    if (validationPassed) {
      if (!best || failedTrial(best) || !failedTrial(reviewed)) best = reviewed
      // An empty value may be meant, so the model is told of it only once.
      if (!failedTrial(reviewed) && !(at === 0 && cameOutEmpty(reviewed))) break
    } else {
      const message = `The workflow still has errors:\n${errors.join('\n')}\n\nThe last draft:\n${reviewed.reply.draft}`
      failure = new ValidationError(message, reviewed.issues, { attempts, warnedRules: prompt.guidance.warnedRules })
    }
    const reason = errors[0] ?? reviewed.trial?.error?.message ?? 'an expression came out empty in the trial'
    context.progress(`Not right yet: ${reason}${errors.length > 1 ? ` (and ${errors.length - 1} more)` : ''}`)
    logger?.warn('The workflow is not right yet', { attempt, reason })
    correction = feedback(context, prompt.catalog, reviewed)
  }
  if (!best?.workflow) {
    logger?.error('No valid workflow came of it', { attempts: attempts.length })
    throw failure
  }
  const { workflow, issues, fixes, trial, notes } = best
  return { workflow, issues, fixes, trial, notes, attempts, generationAttempts: attempts.length }
}

type Made = Awaited<ReturnType<typeof tryFor>>

/** Has the model write a workflow and hands it to `finish`, with each step on record however it ends. */
export async function generate<Result extends { workflowId: string | null; dryRun: boolean }>(
  context: Context,
  job: Job,
  finish: (made: Made, recorder: Recorder) => Promise<Result>,
) {
  const recorder = await Recorder.begin(context, job.request, job.prompt, { model: job.model.name })
  const { mode, sources, warnedRules } = job.prompt.guidance
  let workflowId: string | undefined
  try {
    const result = await finish(await tryFor(context, job, recorder), recorder)
    if (!result.dryRun) workflowId = result.workflowId ?? undefined
    return { ...result, mode, sources, warnedRules }
  } finally {
    await safely(context, () => recorder.end(workflowId))
  }
}
