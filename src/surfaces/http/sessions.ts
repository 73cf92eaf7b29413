import { randomUUID } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Caller } from '../../core/caller.ts'
import { FlowjigError } from '../../core/errors.ts'
import type { Id, Message } from '../../gateway/rpc/wire.ts'
import type { Offering } from '../mcp/offering.ts'
import { Session } from '../mcp/session.ts'
import { Reply } from './reply.ts'

const idleMs = 60 * 60_000
const maxPerToken = 1000

const takesStreams = ({ headers }: IncomingMessage) => headers.accept?.includes('text/event-stream')

/** A session over Streamable HTTP: its requests come in posts, and the rest goes out on one stream, if it is open. */
class HttpSession {
  readonly id = randomUUID()
  readonly #session: Session
  #stream?: Reply
  /** Responses that have not ended. */
  open = 0
  usedAt = Date.now()

  constructor(offering: Offering, caller: Caller) {
    this.#session = new Session(offering, { ...caller, session: this.id }, (message) => this.#stream?.send(message))
  }

  async post(body: unknown, response: ServerResponse): Promise<void> {
    const messages = [body].flat() as (Message | null)[]
    const requests = messages.filter((message) => message?.method !== undefined && message.id !== undefined)
    const { peer } = this.#session
    let answered = false
    // No stream can be resumed, so nobody will ever read the answer to a request whose response has closed.
    const reply = this.#reply(response, () => {
      if (!answered) for (const request of requests) peer.cancel(request?.id as Id, 'The host has left.')
    })
    // Requests are answered on a stream. A lone tool call starts as plain JSON, which a client reads much faster.
    const plain = !Array.isArray(body) && (requests[0]?.method === 'tools/call' || !takesStreams(response.req))
    if (requests.length > 0 && !plain) reply.stream()
    await Promise.all(messages.map((message) => peer.receive(message, reply)))
    answered = true
    reply.end(requests.length > 0)
  }

  /** A new stream replaces the old, whose end the server may not have noticed yet. */
  listen(response: ServerResponse): void {
    this.#stream?.end(true)
    const reply = this.#reply(response, () => {
      if (this.#stream === reply) this.#stream = undefined
    })
    this.#stream = reply
    reply.stream()
  }

  close(): void {
    this.#session.close()
    this.#stream?.end(true)
  }

  #reply(response: ServerResponse, onClose: () => void): Reply {
    this.open++
    response.on('close', () => {
      this.open--
      this.usedAt = Date.now()
      onClose()
    })
    return new Reply(response, this.id)
  }
}

/** The sessions of each token. No other token can use them, and hosts that vanish leave only so many behind. */
export class Sessions {
  readonly #offering: Offering
  readonly #byToken = new Map<string, Map<string, HttpSession>>()
  readonly #sweeper = setInterval(() => this.#end(({ open, usedAt }) => !open && Date.now() - usedAt > idleMs), 60_000)

  constructor(offering: Offering) {
    this.#offering = offering
    this.#sweeper.unref()
  }

  begin(tokenId: string, caller: Caller): HttpSession {
    const own = this.#byToken.get(tokenId) ?? new Map<string, HttpSession>()
    if (own.size >= maxPerToken) {
      const [longestIdle] = [...own.values()].filter(({ open }) => !open).sort((a, b) => a.usedAt - b.usedAt)
      if (!longestIdle) throw new FlowjigError('limit', `This token has ${maxPerToken} sessions in use.`)
      this.end(tokenId, longestIdle.id)
    }
    const session = new HttpSession(this.#offering, caller)
    this.#byToken.set(tokenId, own.set(session.id, session))
    return session
  }

  get(tokenId: string, id: string): HttpSession {
    const session = this.#byToken.get(tokenId)?.get(id)
    if (session) return session
    throw new FlowjigError('not-found', 'This session has ended. Send initialize to begin another.')
  }

  end(tokenId: string, id: string): void {
    this.get(tokenId, id).close()
    const own = this.#byToken.get(tokenId)
    if (own?.delete(id) && own.size === 0) this.#byToken.delete(tokenId)
  }

  close(): void {
    clearInterval(this.#sweeper)
    this.#end(() => true)
  }

  #end(isOver: (session: HttpSession) => boolean): void {
    for (const [tokenId, own] of this.#byToken) {
      for (const session of own.values()) if (isOver(session)) this.end(tokenId, session.id)
    }
  }
}
