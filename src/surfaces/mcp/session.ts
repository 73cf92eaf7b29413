import type { Caller } from '../../core/caller.ts'
import { changes, type List } from '../../core/changes.ts'
import { GuardError } from '../../core/errors.ts'
import { logLevels, type Payload } from '../../core/host.ts'
import { instanceKey, instanceOf, sessionVersions } from '../../gateway/protocol.ts'
import { Peer, type Route, type Send } from '../../gateway/rpc/peer.ts'
import { callOf, isWanted } from './call.ts'
import type { Offering } from './offering.ts'

const maxSubscriptions = 1000

/** An update may name a part of the resource that was subscribed to. */
const isWithin = (uri: string, whole: string) => uri === whole || uri.startsWith(whole.replace(/\/?$/, '/'))

/** One host of the 2025 generation, which opens with `initialize` and can be sent requests at any time. */
export class Session {
  readonly peer: Peer
  readonly #offering: Offering
  readonly #caller: Caller
  readonly #subscriptions = new Map<string, AbortController>()
  #capabilities: Payload = {}
  #logLevel?: string
  #unlisten?: () => void

  constructor(offering: Offering, caller: Caller, send: Send) {
    this.#offering = offering
    this.#caller = caller
    this.peer = new Peer(send, { request: (...request) => this.#answer(...request), notification: () => {} })
  }

  close(): void {
    this.#unlisten?.()
    for (const subscription of this.#subscriptions.values()) subscription.abort()
    this.peer.close(new Error('The host has left.'))
  }

  #answer(method: string, params: Payload, signal: AbortSignal, { send }: Route): Promise<Payload> | Payload {
    switch (method) {
      case 'initialize':
        return this.#initialize(params)
      case 'ping':
        return {}
      case 'logging/setLevel':
        if (!logLevels.includes(params.level as string)) throw new GuardError(`The levels are ${logLevels.join(', ')}.`)
        this.#logLevel = params.level as string
        return {}
      case 'resources/subscribe':
        return this.#subscribe(String(params.uri))
      case 'resources/unsubscribe':
        this.#unsubscribe(String(params.uri))
        return {}
    }
    const meta = params._meta as Payload | undefined
    const call = callOf(this.#caller, {
      capabilities: this.#capabilities,
      logLevel: this.#logLevel,
      signal,
      meta,
      progressToken: meta?.progressToken,
      request: (method, params, signal) => this.peer.request(method, params, { signal, send }),
      notify: (method, params) => this.peer.notify(method, params, send),
    })
    return this.#offering.answer(method, params, call)
  }

  #initialize({ protocolVersion, capabilities: declared }: Payload): Payload {
    const { runtime, capabilities, serverInfo, instructions } = this.#offering
    this.#capabilities = { ...(declared as Payload) }
    this.#unlisten ??= this.#listen()
    return {
      protocolVersion: sessionVersions.find((version) => version === protocolVersion) ?? sessionVersions[0],
      capabilities,
      serverInfo,
      ...(instructions && { instructions }),
      _meta: { [instanceKey]: instanceOf(runtime.scope(this.#caller.workspace)) },
    }
  }

  #listen(): () => void {
    const { workspace, session } = this.#caller
    const events = this.#offering.runtime.scope(workspace).use(changes)
    const list = (name: List) => this.peer.notify(`notifications/${name}/list_changed`)
    const resource = (params: { uri: string }) =>
      [...this.#subscriptions.keys()].some((uri) => isWithin(params.uri, uri)) &&
      this.peer.notify('notifications/resources/updated', params)
    const notice = (to: string, method: string, params: Payload) =>
      to === session && isWanted(method, params, this.#logLevel) && this.peer.notify(method, params)
    events.on('list', list).on('resource', resource).on('notice', notice)
    return () => events.off('list', list).off('resource', resource).off('notice', notice)
  }

  async #subscribe(uri: string): Promise<Payload> {
    if (this.#subscriptions.has(uri)) return {}
    if (this.#subscriptions.size >= maxSubscriptions)
      throw new GuardError(`A session may have ${maxSubscriptions} subscriptions.`)
    const subscription = new AbortController()
    this.#subscriptions.set(uri, subscription)
    try {
      await this.#offering.subscribe(uri, { caller: this.#caller, signal: subscription.signal })
      return {}
    } catch (error) {
      this.#unsubscribe(uri)
      throw error
    }
  }

  #unsubscribe(uri: string): void {
    this.#subscriptions.get(uri)?.abort()
    this.#subscriptions.delete(uri)
  }
}
