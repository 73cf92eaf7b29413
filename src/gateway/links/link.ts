import { FlowjigError } from '../../core/errors.ts'
import type { Send } from '../rpc/peer.ts'
import type { Id } from '../rpc/wire.ts'

/** A way to one upstream: a pipe, a socket or a series of HTTP requests. */
export interface Link {
  send: Send
  close(): Promise<void>
  /** The revision that was agreed on, which HTTP repeats in a header. */
  setVersion?(version: string): void
}

export interface LinkEvents {
  /** `about` is the request on whose stream the message came. */
  message(message: unknown, about?: Id): void
  /** The link is of no more use. The reason is a sentence. */
  lost(reason: string): void
  /** What a process wrote beside the protocol. */
  output(text: string): void
  /** A tool's input schema, as it was last listed. */
  schemaOf(tool: unknown): unknown
}

/** The upstream cannot have acted on this message, so it may be sent again on a new link. */
export class Undelivered extends FlowjigError {
  /** The HTTP status that it was turned away with. */
  readonly status?: number

  constructor(message: string, status?: number) {
    super('unavailable', message)
    this.status = status
  }
}
