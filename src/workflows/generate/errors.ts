import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import { type Issue, issueSchema } from '../rules/issue.ts'

/** One call of the model and what came of it. */
export const attemptSchema = z.object({
  attempt: z.number().describe('From 1.'),
  temperature: z.number().optional().describe('Absent for a model that takes none.'),
  durationMs: z.number(),
  tokensInput: z.number(),
  tokensOutput: z.number(),
  tokensCached: z.number().describe("The part of the input that came from the provider's cache."),
  validationPassed: z.boolean().describe('Whether no error was left after repair.'),
  issues: z.array(issueSchema).describe('What was found before repair.'),
  trialPassed: z.boolean().optional(),
})

export type Attempt = z.output<typeof attemptSchema>

/** The model could not be called: a key, a quota, a timeout. */
export class GenerationError extends FlowjigError {
  override name = 'GenerationError'

  constructor(message: string, options?: ErrorOptions) {
    super('unavailable', message, options)
  }
}

/** The model answered, but with no workflow. */
export class ResponseParseError extends FlowjigError {
  override name = 'ResponseParseError'

  constructor(message: string, options?: ErrorOptions) {
    super('failed', message, options)
  }
}

/** A workflow has errors, so it was not deployed. */
export class ValidationError extends FlowjigError {
  override name = 'ValidationError'
  readonly issues: Issue[]
  /** The attempts of a build; none for a workflow that was handed in. */
  readonly attemptMetadata: Attempt[]
  /** The rules that the prompt had warned of. */
  readonly warnedRules: string[]

  constructor(message: string, issues: Issue[], build: { attempts?: Attempt[]; warnedRules?: string[] } = {}) {
    super('invalid', message)
    this.issues = issues
    this.attemptMetadata = build.attempts ?? []
    this.warnedRules = build.warnedRules ?? []
  }
}
