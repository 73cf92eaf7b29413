import { setTimeout as delay } from 'node:timers/promises'
import { FlowjigError, messageOf } from '../core/errors.ts'
import type { Scope } from '../core/services.ts'
import { audit, type Severity } from '../platform/audit.ts'
import { type Entry, resolveEntry, transportOf } from './config.ts'
import { Connection, type ConnectionEvents } from './connection.ts'
import { Undelivered } from './links/link.ts'
import { linkOpener } from './links/open.ts'
import { instanceKey, instanceOf } from './protocol.ts'
import { endsWithin } from './waits.ts'

interface DialerEvents extends Pick<ConnectionEvents, 'notification' | 'schemaOf'> {
  connected(connection: Connection): void
}

const backOff = { firstMs: 250, maxMs: 30_000 }
/** A call sits out a pause of up to this long, and is refused at once during a longer one. */
const shortPauseMs = 1000
/** After this many failures in a row, only a call tries again. */
const unaskedTries = 8
const retireMs = 5000
const keptOutput = 4000

/** Keeps one upstream connected: starts it on demand, notices its loss, and returns with back-off. */
export class Dialer {
  readonly #scope: Scope
  readonly #name: string
  readonly #entry: Entry
  readonly #events: DialerEvents
  readonly #closing = new Set<Promise<void>>()
  /** Aborted by `hangUp`, which so ends the attempt, the pause or the connection that is under way. */
  #line = new AbortController()
  #dialling?: Promise<Connection>
  #current?: Connection
  #timer?: NodeJS.Timeout
  #failures = 0
  #retryAt = 0
  #output = ''
  #conceal = (message: string) => message
  connection?: Connection
  /** Why the last attempt or connection failed, while no later one has succeeded. */
  problem?: string

  constructor(scope: Scope, name: string, entry: Entry, events: DialerEvents) {
    this.#scope = scope
    this.#name = name
    this.#entry = entry
    this.#events = events
  }

  get dialling(): boolean {
    return this.#dialling !== undefined
  }

  connect(): Promise<Connection> {
    if (this.connection) return Promise.resolve(this.connection)
    if (this.#dialling) return this.#dialling
    const dialling = this.#dial(this.#line.signal).finally(() => {
      if (this.#dialling === dialling) this.#dialling = undefined
    })
    this.#dialling = dialling
    return dialling
  }

  /** Only an answered call clears the back-off, so a server that dies soon after each start is not raced. */
  succeeded(): void {
    this.#failures = 0
  }

  /** A reason with the upstream's own last words, less its secrets. */
  explain(reason: string): string {
    const output = this.#conceal(this.#output).slice(-keptOutput).trim()
    return this.#conceal(reason) + (output && `\nIts output:\n${output}`)
  }

  drop(connection: Connection, reason: string): void {
    if (connection !== this.#current) return
    const wasUp = this.connection !== undefined
    const severity = connection.busy ? 'critical' : 'error'
    this.#release(new FlowjigError('unavailable', reason))
    if (!wasUp) return
    this.#fail(reason, severity, 'lost')
    this.#redial()
  }

  /** Stops using a connection that has turned a message away. Its other calls get a moment to learn their own fate. */
  retire(connection: Connection, reason: string): void {
    if (connection !== this.connection) return
    this.#release(new FlowjigError('unavailable', reason), connection.idle(retireMs))
    this.#fail(reason, 'warning', 'lost')
  }

  async hangUp(): Promise<void> {
    const reason = new FlowjigError('unavailable', 'It was disconnected.')
    this.#line.abort(reason)
    this.#line = new AbortController()
    this.#release(reason)
    this.#dialling = this.problem = undefined
    this.#failures = this.#retryAt = 0
    await Promise.all(this.#closing)
  }

  #release(reason: Error, after?: Promise<unknown>): void {
    clearTimeout(this.#timer)
    const connection = this.#current
    this.#current = this.connection = undefined
    if (!connection) return
    const closing = (after?.then(() => connection.close(reason)) ?? connection.close(reason)).catch(() => {})
    this.#closing.add(closing)
    void closing.then(() => this.#closing.delete(closing))
  }

  #fail(reason: string, severity: Severity, outcome: string): void {
    this.problem = this.explain(reason)
    const pause = this.#failures === 0 ? 0 : Math.min(backOff.firstMs * 2 ** (this.#failures - 1), backOff.maxMs)
    this.#retryAt = Date.now() + pause
    this.#failures++
    this.#note(severity, outcome, this.problem)
  }

  #note(severity: Severity, outcome: string, message?: string): void {
    this.#scope.use(audit).record({ kind: 'upstream', severity, actor: 'flowjig', name: this.#name, outcome, message })
  }

  /** Hosts may be waiting for list changes and updates, so a lost upstream is fetched back unasked. */
  #redial(): void {
    if (this.#failures > unaskedTries) return
    const { signal } = this.#line
    const again = () => this.connect().catch(() => signal.aborted || this.#redial())
    clearTimeout(this.#timer)
    this.#timer = setTimeout(again, Math.max(this.#retryAt - Date.now(), backOff.firstMs)).unref()
  }

  async #dial(signal: AbortSignal): Promise<Connection> {
    // Trying an address costs little, so a call never waits for one that may be back already.
    const pause = this.#entry.url ? 0 : this.#retryAt - Date.now()
    if (pause > shortPauseMs) throw this.#unavailable(` The next try is in ${Math.ceil(pause / 1000)} s.`)
    try {
      if (pause > 0) await delay(pause, undefined, { signal })
      const { target, conceal } = resolveEntry(this.#entry)
      this.#conceal = conceal
      this.#output = ''
      const connection = await this.#greet(target, signal).catch((error) => {
        // An address that turns Streamable HTTP away may be a server of the older HTTP+SSE kind.
        if (target.type || !(error instanceof Undelivered && error.status)) throw error
        return this.#greet({ ...target, type: 'sse' }, signal).catch(() => Promise.reject(error))
      })
      this.connection = connection
      this.problem = undefined
      if (target.url) this.#keepAlive(connection)
      this.#note('info', 'connected')
      this.#events.connected(connection)
      return connection
    } catch (error) {
      signal.throwIfAborted()
      this.#fail(messageOf(error), 'error', 'failed')
      throw this.#unavailable()
    }
  }

  #unavailable(when = ''): FlowjigError {
    return new FlowjigError('unavailable', `The upstream ${this.#name} is not available.${when} ${this.problem}`)
  }

  async #greet(target: Entry, signal: AbortSignal): Promise<Connection> {
    const open = await linkOpener(this.#scope, this.#name, target)
    signal.throwIfAborted()
    const connection: Connection = new Connection(open, {
      ...this.#events,
      lost: (reason) => this.drop(connection, reason),
      output: (text) => {
        // Twice what is shown, so that a secret which the cut falls on is still recognised.
        this.#output = (this.#output + text).slice(-2 * keptOutput)
      },
    })
    this.#current = connection
    try {
      const { startTimeoutMs = 30_000 } = target
      const greeted = connection.greet()
      if (!(await endsWithin(startTimeoutMs, greeted))) {
        const hint = transportOf(target) === 'stdio' ? ' Is it an MCP server that speaks over stdio?' : ''
        throw new Error(`It did not answer within ${startTimeoutMs / 1000} s (startTimeoutMs).${hint}`)
      }
      await greeted
      if (connection !== this.#current) throw new Error('It closed the connection.')
      if (connection.greeting._meta?.[instanceKey] === instanceOf(this.#scope)) {
        throw new Error('That address is this Flowjig, which cannot be its own upstream.')
      }
      return connection
    } catch (error) {
      this.drop(connection, messageOf(error))
      throw error
    }
  }

  #keepAlive(connection: Connection): void {
    const { keepAliveMs = 30_000 } = this.#entry
    const beat = async () => {
      const answered = connection.ping().catch((error) => this.drop(connection, messageOf(error)))
      // A server that is working on a call may be too busy to answer, so it gets ten times as long.
      for (let missed = 1; !(await endsWithin(keepAliveMs, answered)); missed++) {
        if (!connection.busy || missed === 10) this.drop(connection, 'It stopped answering pings.')
      }
      if (connection === this.connection) this.#keepAlive(connection)
    }
    clearTimeout(this.#timer)
    this.#timer = setTimeout(beat, keepAliveMs).unref()
  }
}
