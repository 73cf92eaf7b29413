import { setTimeout as delay } from 'node:timers/promises'
import { FlowjigError } from '../core/errors.ts'
import { logLevels, type Payload, RpcError, rpcCodes } from '../core/host.ts'
import type { Context } from '../core/operation.ts'
import { version } from '../platform/package.ts'
import { Callers } from './callers.ts'
import { type Link, type LinkEvents, Undelivered } from './links/link.ts'
import { envelopeKeys, sessionVersions, statelessVersion } from './protocol.ts'
import { Peer, type Route } from './rpc/peer.ts'

export interface Greeting {
  protocolVersion: string
  capabilities: Record<string, Payload | undefined>
  serverInfo?: { name?: string; version?: string }
  instructions?: string
  _meta?: Payload
}

export interface ConnectionEvents extends Omit<LinkEvents, 'message'> {
  /** A notification that belongs to no call. `session` is the only one that has used this upstream, if any is. */
  notification(method: string, params: Payload, session?: string): void
}

const clientInfo = { name: 'flowjig', version }

/** Roots are left out: clients share an upstream, and some servers let roots replace their configured folders. */
const capabilities = { sampling: {}, elicitation: { form: {}, url: {} } }
const relayed = ['sampling/createMessage', 'elicitation/create']

const maxRounds = 100

/** One live link to an upstream, in whichever protocol generation it speaks. */
export class Connection {
  readonly #link: Link
  readonly #peer: Peer
  readonly #events: ConnectionEvents
  readonly #callers = new Callers()
  #stateless = false
  #logLevel = logLevels.length
  #listening?: AbortController
  #closing?: Promise<void>
  greeting: Greeting = { protocolVersion: '', capabilities: {} }

  constructor(open: (events: LinkEvents) => Link, events: ConnectionEvents) {
    this.#events = events
    this.#peer = new Peer((message) => this.#link.send(this.#stateless ? enveloped(message) : message), {
      request: (...request) => this.#relay(...request),
      notification: (...notification) => this.#hear(...notification),
    })
    const send = (message: Parameters<Link['send']>[0]) => this.#link.send(message)
    this.#link = open({ ...events, message: (message, about) => void this.#peer.receive(message, { send, about }) })
  }

  get busy(): boolean {
    return this.#callers.size > 0
  }

  /** Resolves when no request is waiting, or after this long. */
  async idle(ms: number): Promise<void> {
    for (const end = Date.now() + ms; this.#peer.waiting > Number(this.#stateless) && Date.now() < end; )
      await delay(20)
  }

  /** Nearly every server still takes `initialize`, so asking that first starts none of them twice. */
  async greet(): Promise<void> {
    try {
      const hello = { protocolVersion: sessionVersions[0], capabilities, clientInfo }
      this.greeting = { capabilities: {}, ...(await this.#peer.request('initialize', hello)) } as Greeting
    } catch (refusal) {
      if (!(refusal instanceof RpcError || (refusal instanceof Undelivered && refusal.status === 400))) throw refusal
      this.#stateless = true
      const found = await this.#peer.request('server/discover').catch(() => Promise.reject(refusal))
      const serverInfo = (found._meta as Payload | undefined)?.[envelopeKeys.server]
      this.greeting = { capabilities: {}, ...found, serverInfo, protocolVersion: statelessVersion } as Greeting
      return this.watch([])
    }
    const { protocolVersion } = this.greeting
    if (!sessionVersions.includes(protocolVersion)) {
      throw new FlowjigError('unavailable', `It speaks MCP ${protocolVersion}, which this Flowjig does not.`)
    }
    this.#link.setVersion?.(protocolVersion)
    await this.#peer.notify('notifications/initialized')
  }

  /** Any answer, an error too, shows that the other end is there. */
  ping(): Promise<unknown> {
    const answer = this.#peer.request(this.#stateless ? 'server/discover' : 'ping')
    return answer.catch((error) => error instanceof RpcError || Promise.reject(error))
  }

  /** Asks for the updates of exactly these resources. `before` is the last such list. */
  async watch(uris: string[], before: string[] = []): Promise<void> {
    if (this.#stateless) return this.#listen(uris)
    if (!this.greeting.capabilities.resources?.subscribe) return
    const send = (method: string, these: string[], but: string[]) =>
      these.filter((uri) => !but.includes(uri)).map((uri) => this.#peer.request(method, { uri }))
    await Promise.all([...send('resources/subscribe', uris, before), ...send('resources/unsubscribe', before, uris)])
  }

  /** With a context, the upstream's progress, logs and questions reach that call's host. */
  async request(method: string, params: Payload, context?: Context, signal = context?.signal): Promise<Payload> {
    let result = await this.#send(method, params, context, signal)
    if (!this.#stateless) return result
    for (let round = 1; result.resultType === 'input_required'; round++) {
      if (round > maxRounds) throw new FlowjigError('limit', `It asked for input ${maxRounds} times in one call.`)
      const questions = Object.entries(
        (result.inputRequests ?? {}) as Record<string, { method: string; params: Payload }>,
      )
      const answers = questions.map(async ([key, asked]) => [
        key,
        await ask(context, asked.method, asked.params, signal),
      ])
      const inputResponses = Object.fromEntries(await Promise.all(answers))
      result = await this.#send(
        method,
        { ...params, inputResponses, requestState: result.requestState },
        context,
        signal,
      )
    }
    const { resultType: _, ...complete } = result
    return complete
  }

  close(reason: Error): Promise<void> {
    this.#peer.close(reason)
    this.#closing ??= this.#link.close()
    return this.#closing
  }

  async #send(method: string, params: Payload, context?: Context, signal?: AbortSignal): Promise<Payload> {
    if (!context) return this.#peer.request(method, params, { signal })
    const { meta, host } = context
    const id = this.#peer.nextId()
    // Progress tokens are the hosts' own and may clash, so the upstream is given the request's id.
    let _meta = !host || meta?.progressToken !== undefined ? { ...meta, progressToken: id } : meta
    if (host?.logLevel && this.#stateless) _meta = { ..._meta, [envelopeKeys.logLevel]: host.logLevel }
    else if (host?.logLevel) await this.#lowerLogLevel(host.logLevel)
    this.#callers.begin(id, context)
    try {
      return await this.#peer.request(method, _meta ? { ...params, _meta } : params, { id, signal })
    } finally {
      this.#callers.end(id)
    }
  }

  /** The upstream logs at the lowest level that any host wants, and each host is sent its own share. */
  async #lowerLogLevel(level: string): Promise<void> {
    if (logLevels.indexOf(level) >= this.#logLevel || !this.greeting.capabilities.logging) return
    this.#logLevel = logLevels.indexOf(level)
    await this.#peer.request('logging/setLevel', { level }).catch(() => {})
  }

  #listen(resourceSubscriptions: string[]): void {
    this.#listening?.abort()
    this.#listening = new AbortController()
    const lists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true }
    const notifications = { ...lists, resourceSubscriptions }
    this.#peer.request('subscriptions/listen', { notifications }, this.#listening).catch(() => {})
  }

  async #relay(method: string, params: Payload, signal: AbortSignal, { about }: Route): Promise<Payload> {
    if (method === 'ping') return {}
    return ask(relayed.includes(method) ? await this.#callers.asker(about) : undefined, method, params, signal)
  }

  #hear(method: string, params: Payload, { about }: Route): void {
    if (method === 'notifications/progress') {
      const context = this.#callers.get(params.progressToken)
      if (context?.host) context.host.notify(method, params)
      else context?.progress(String(params.message ?? [params.progress, params.total ?? []].flat().join(' of ')))
      return
    }
    const host = method === 'notifications/message' ? this.#callers.owner(about)?.host : undefined
    if (host) host.notify(method, params)
    else this.#events.notification(method, params, this.#callers.soleSession ?? undefined)
  }
}

function enveloped<M extends { params?: Payload }>(message: M): M {
  const { version, client, capabilities: declared } = envelopeKeys
  const envelope = { [version]: statelessVersion, [client]: clientInfo, [declared]: capabilities }
  return { ...message, params: { ...message.params, _meta: { ...(message.params?._meta as Payload), ...envelope } } }
}

function ask(context: Context | undefined, method: string, params: Payload, signal?: AbortSignal): Promise<Payload> {
  if (context?.host && relayed.includes(method)) return context.host.request(method, params, signal)
  return Promise.reject(new RpcError({ code: rpcCodes.method, message: `There is no host to answer ${method}.` }))
}
