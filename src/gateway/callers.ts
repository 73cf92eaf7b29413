import { RpcError, rpcCodes } from '../core/host.ts'
import type { Context } from '../core/operation.ts'
import type { Id } from './rpc/wire.ts'

/** How long an upstream's question waits for the other clients' calls to end. */
const patienceMs = 30_000

const sessionsOf = (calls: Context[]) => new Set(calls.map(({ caller }) => caller.session)).size

/**
 * The calls under way on one upstream, which all clients share. A pipe does not say which call a question or a
 * log line belongs to, and neither may ever reach another client.
 */
export class Callers {
  readonly #calls = new Map<Id, Context>()
  readonly #questions = new Set<() => void>()
  /** The only session that has used this upstream so far, or null once there are two. */
  soleSession?: string | null

  get size(): number {
    return this.#calls.size
  }

  get(id: unknown): Context | undefined {
    return this.#calls.get(id as Id)
  }

  begin(id: Id, context: Context): void {
    const { session } = context.caller
    this.soleSession = this.soleSession === undefined || this.soleSession === session ? session : null
    this.#calls.set(id, context)
  }

  end(id: Id): void {
    this.#calls.delete(id)
    for (const reconsider of this.#questions) reconsider()
  }

  /** The call that a message is about, if there is no doubt whose it is. */
  owner(about?: Id, among: Iterable<Id> = this.#calls.keys()): Context | undefined {
    const calls = this.#running(about === undefined ? among : [about])
    return sessionsOf(calls) === 1 ? calls.at(-1) : undefined
  }

  /** A call that asks stays under way until it is answered, so the doubt ends as the other calls do. */
  async asker(about?: Id): Promise<Context> {
    const candidates = about === undefined ? [...this.#calls.keys()] : [about]
    const refuse = (message: string) => new RpcError({ code: rpcCodes.internal, message })
    return new Promise((resolve, reject) => {
      const settle = () => {
        clearTimeout(timer)
        this.#questions.delete(reconsider)
        const owner = this.owner(undefined, candidates)
        if (owner) resolve(owner)
        else if (this.#running(candidates).length === 0) reject(refuse('No call is under way, so nobody can be asked.'))
        else reject(refuse('Several clients are calling this server, and the gateway cannot tell which one to ask.'))
      }
      const reconsider = () => sessionsOf(this.#running(candidates)) <= 1 && settle()
      const timer = setTimeout(settle, patienceMs).unref()
      this.#questions.add(reconsider)
      // When every call may be waiting for an answer, none will end.
      if (this.#questions.size >= sessionsOf(this.#running(candidates))) settle()
    })
  }

  #running(ids: Iterable<Id>): Context[] {
    return [...ids].flatMap((id) => this.#calls.get(id) ?? [])
  }
}
