import { FlowjigError } from '../../core/errors.ts'
import type { Issue } from '../rules/issue.ts'

/** One call of the model and what came of it. */
export interface Attempt {
  /** From 1. */
  attempt: number
  /** Undefined where the model's own default was used. */
  temperature?: number
  durationMs: number
  tokensInput: number
  tokensOutput: number
  /** The part of the input that came from the provider's cache. */
  tokensCached: number
  /** Whether no error was left after repair. */
  validationPassed: boolean
  /** What was found before repair, since a repaired mistake is still one to learn from. */
  issues: Issue[]
  /** Undefined where there was no trial. */
  trialPassed?: boolean
}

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
