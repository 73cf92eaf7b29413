import { type ErrorCode, FlowjigError } from '../../core/errors.ts'

/** n8n could not be reached, or what answered is not n8n's API. */
export class ProviderError extends FlowjigError {
  override name = 'ProviderError'

  constructor(message: string, options?: ErrorOptions) {
    super('unavailable', message, options)
  }
}

const codes: Record<number, ErrorCode> = {
  400: 'invalid',
  401: 'denied',
  403: 'denied',
  404: 'not-found',
  409: 'conflict',
  413: 'limit',
  429: 'limit',
}

/** n8n answered with a 4xx or 5xx status. */
export class ApiError extends FlowjigError {
  override name = 'ApiError'
  readonly statusCode: number

  constructor(statusCode: number, message: string, options?: ErrorOptions) {
    super(codes[statusCode] ?? 'failed', message, options)
    this.statusCode = statusCode
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
  error instanceof ApiError && statuses.includes(error.statusCode)
