import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { type ErrorCode, FlowjigError } from '../../core/errors.ts'

const statuses: Record<ErrorCode, ContentfulStatusCode> = {
  usage: 400,
  denied: 403,
  'not-found': 404,
  conflict: 409,
  limit: 413,
  invalid: 422,
  failed: 500,
  unavailable: 503,
}

/** An error for which HTTP has a more exact status than its code gives, or headers. */
export class Refusal extends FlowjigError {
  readonly status: ContentfulStatusCode
  readonly headers: Record<string, string>

  constructor(code: ErrorCode, status: ContentfulStatusCode, message: string, headers = {}) {
    super(code, message)
    this.status = status
    this.headers = headers
  }
}

export const statusOf = (error: FlowjigError): ContentfulStatusCode =>
  error instanceof Refusal ? error.status : statuses[error.code]
