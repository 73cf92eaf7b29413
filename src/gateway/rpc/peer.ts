import { messageOf } from '../../core/errors.ts'
import { asRpc, type Payload, RpcError, rpcCodes } from '../../core/host.ts'
import { isRecord } from '../../core/values.ts'
import type { Id, Message } from './wire.ts'

/** If it rejects, a request that it carried has failed. */
export type Send = (message: Message) => unknown

/** Where a message came from. */
export interface Route {
  /** Carries the answer, and all that is sent on the way to it. */
  send: Send
  /** The request of ours on whose stream it came, where the transport can tell. */
  about?: Id
}

interface Handlers {
  request(method: string, params: Payload, signal: AbortSignal, route: Route): Promise<Payload> | Payload
  notification(method: string, params: Payload, route: Route): void
}

interface RequestOptions {
  /** From `nextId`, for a caller that must know it beforehand. */
  id?: number
  signal?: AbortSignal
  send?: Send
}

export const failure = (id: Message['id'], code: number, message: string): Message => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
})

/**
 * One end of a JSON-RPC connection, with MCP's cancellation. It stands where the SDK's Client and Server would:
 * they check and copy every payload, which costs time and drops the keys that they do not know.
 */
export class Peer {
  readonly #route: Route
  readonly #handlers: Handlers
  readonly #waiting = new Map<Id, (error?: unknown, result?: Payload) => void>()
  readonly #serving = new Map<Id, AbortController>()
  #lastId = 0
  #spare?: AbortController
  #closed?: Error

  constructor(send: Send, handlers: Handlers) {
    this.#route = { send }
    this.#handlers = handlers
  }

  /** How many of our requests have no answer yet. */
  get waiting(): number {
    return this.#waiting.size
  }

  nextId(): number {
    return ++this.#lastId
  }

  request(method: string, params?: Payload, options: RequestOptions = {}): Promise<Payload> {
    const { id = this.nextId(), signal, send = this.#route.send } = options
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed
      signal?.throwIfAborted()
      const settle = (error?: unknown, result?: Payload) => {
        this.#waiting.delete(id)
        signal?.removeEventListener('abort', cancel)
        if (result) resolve(result)
        else reject(error)
      }
      const cancel = () => {
        settle(signal?.reason)
        this.notify('notifications/cancelled', { requestId: id, reason: messageOf(signal?.reason) }, send)
      }
      this.#waiting.set(id, settle)
      signal?.addEventListener('abort', cancel)
      void deliver(send, { jsonrpc: '2.0', id, method, params }, settle)
    })
  }

  notify(method: string, params?: Payload, send = this.#route.send): Promise<void> {
    return deliver(send, { jsonrpc: '2.0', method, params })
  }

  /** For a request, resolves once it has been answered or cancelled. */
  receive(received: unknown, route = this.#route): Promise<void> | void {
    if (!isRecord(received)) return deliver(route.send, failure(null, rpcCodes.request, 'A message is a JSON object.'))
    const { id, method, params = {}, result, error } = received as unknown as Message
    if (method === undefined) {
      const settle = this.#waiting.get(id as Id)
      if (isRecord(result)) return settle?.(undefined, result)
      return settle?.(new RpcError(error ?? { code: rpcCodes.internal, message: 'The answer held no result.' }))
    }
    const wellFormed = typeof method === 'string' && isRecord(params)
    if (id !== undefined) {
      if (wellFormed && id !== null) return this.#serve(id, method, params, route)
      return deliver(
        route.send,
        failure(id, rpcCodes.request, 'A request has an id, a method and an object of params.'),
      )
    }
    if (!wellFormed) return
    if (method === 'notifications/cancelled') this.cancel(params.requestId as Id, String(params.reason ?? 'Cancelled.'))
    else this.#handlers.notification(method, params, route)
  }

  /** Stops serving one of the other end's requests. */
  cancel(id: Id, reason: string): void {
    this.#serving.get(id)?.abort(new Error(reason))
  }

  close(reason: Error): void {
    this.#closed ??= reason
    for (const settle of this.#waiting.values()) settle(reason)
    for (const controller of this.#serving.values()) controller.abort(reason)
  }

  async #serve(id: Id, method: string, params: Payload, route: Route): Promise<void> {
    const controller = this.#spare ?? new AbortController()
    this.#spare = undefined
    this.#serving.set(id, controller)
    let answer: Message
    try {
      answer = { jsonrpc: '2.0', id, result: await this.#handlers.request(method, params, controller.signal, route) }
    } catch (error) {
      answer = { jsonrpc: '2.0', id, error: asRpc(error) }
    }
    if (this.#serving.get(id) === controller) this.#serving.delete(id)
    if (controller.signal.aborted) return
    // A result that cannot be written, such as one nested too deeply, must not leave the other end waiting.
    await deliver(route.send, answer, (error) => deliver(route.send, { jsonrpc: '2.0', id, error: asRpc(error) }))
    // Making a signal takes as long as parsing a small call, so the next one is made while nobody waits.
    this.#spare ??= new AbortController()
    void this.#spare.signal
  }
}

async function deliver(send: Send, message: Message, onFailure?: (error: unknown) => void): Promise<void> {
  try {
    await send(message)
  } catch (error) {
    onFailure?.(error)
  }
}
