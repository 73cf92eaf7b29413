/** What went wrong, in the terms that surfaces map to an exit status or an HTTP status. */
export type ErrorCode = 'usage' | 'not-found' | 'denied' | 'conflict' | 'limit' | 'invalid' | 'unavailable' | 'failed'

/** Every error that Flowjig throws on purpose. Its message names the cause and what to do. */
export class FlowjigError extends Error {
  override name = 'FlowjigError'
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** The call itself is wrong: a missing or malformed argument, or a deletion without confirmation. */
export class GuardError extends FlowjigError {
  override name = 'GuardError'

  constructor(message: string, options?: ErrorOptions) {
    super('usage', message, options)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function asFlowjigError(cause: unknown): FlowjigError {
  if (cause instanceof FlowjigError) return cause
  return cause instanceof RangeError && /call stack/.test(cause.message)
    ? new FlowjigError('limit', 'The input is nested too deeply, or refers to itself.', { cause })
    : new FlowjigError('failed', messageOf(cause), { cause })
}
