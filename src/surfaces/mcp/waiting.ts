import { randomUUID } from 'node:crypto'
import { GuardError } from '../../core/errors.ts'
import type { Payload } from '../../core/host.ts'
import { service } from '../../core/services.ts'
import type { Exchange } from './call.ts'

/** How long a call waits for its host to come back with answers. */
const patienceMs = 10 * 60_000

interface Question {
  request: { method: string; params?: Payload }
  resolve(answer: Payload): void
}

/**
 * A call in the 2026 generation, where a server can ask only by ending its reply with `input_required`.
 * The call itself goes on waiting, so nothing that it has done is done again when the host returns.
 */
export class Conversation {
  readonly #controller = new AbortController()
  readonly #questions = new Map<string, Question>()
  #outcome?: Promise<Payload>
  #wake?: () => void
  readonly signal = this.#controller.signal

  start(outcome: Promise<Payload>): void {
    this.#outcome = outcome
    // Nobody listens while the host is away.
    outcome.catch(() => {})
  }

  ask(method: string, params: Payload | undefined, signal = this.signal): Promise<Payload> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const key = randomUUID()
      const withdraw = () => this.#questions.delete(key) && reject(signal.reason)
      signal.addEventListener('abort', withdraw, { once: true })
      this.#questions.set(key, { request: { method, params }, resolve })
      this.#wake?.()
    })
  }

  answer(answers: Payload = {}): void {
    for (const [key, answer] of Object.entries(answers)) {
      this.#questions.get(key)?.resolve(answer as Payload)
      this.#questions.delete(key)
    }
  }

  /** The result, or the questions that stand before it. */
  async next(signal: AbortSignal): Promise<{ result: Payload } | { questions: Payload }> {
    const leave = () => this.abort(signal.reason)
    signal.addEventListener('abort', leave)
    const asked = new Promise<void>((resolve) => {
      this.#wake = resolve
      if (this.#questions.size > 0) resolve()
    })
    const result = await Promise.race([this.#outcome, asked]).finally(() => signal.removeEventListener('abort', leave))
    if (result) return { result }
    return { questions: Object.fromEntries([...this.#questions].map(([key, { request }]) => [key, request])) }
  }

  abort(reason: unknown): void {
    this.#controller.abort(reason)
  }
}

/** The calls whose host has gone to get answers, each under a ticket that works once, for its own session. */
export const waiting = service((scope) => {
  const parked = new Map<string, { call: Parked; timer: NodeJS.Timeout }>()
  const drop = (key: string) => {
    const entry = parked.get(key)
    parked.delete(key)
    clearTimeout(entry?.timer)
    return entry?.call
  }
  const abandon = (key: string) =>
    drop(key)?.conversation.abort(new Error('The host did not come back with an answer.'))
  scope.onClose(() => [...parked.keys()].map(abandon))
  return {
    park(session: string, call: Parked): string {
      const ticket = randomUUID()
      const key = `${session} ${ticket}`
      parked.set(key, { call, timer: setTimeout(abandon, patienceMs, key).unref() })
      return ticket
    },
    take(session: string, ticket: string): Parked {
      const call = drop(`${session} ${ticket}`)
      if (!call) throw new GuardError('This requestState is unknown or has expired. Make the call again without it.')
      return call
    },
  }
})

export interface Parked {
  conversation: Conversation
  exchange: Exchange
}
