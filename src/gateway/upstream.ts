import { changes } from '../core/changes.ts'
import { FlowjigError, messageOf } from '../core/errors.ts'
import { type Payload, RpcError } from '../core/host.ts'
import type { Context } from '../core/operation.ts'
import type { Scope } from '../core/services.ts'
import { type RawTool, rawTool, type ToolListing } from '../core/tool.ts'
import { isRecord } from '../core/values.ts'
import type { Entry } from './config.ts'
import type { Connection } from './connection.ts'
import { Dialer } from './dialer.ts'
import { Undelivered } from './links/link.ts'
import { allLists, type ListKind, Lists, listKinds } from './lists.ts'
import { listedName, matchesAny } from './names.ts'
import { abortable, withDeadline } from './waits.ts'

const sessionNotices = ['notifications/message', 'notifications/elicitation/complete']

/** One configured MCP server. Making it starts nothing. */
export class Upstream {
  readonly name: string
  readonly entry: Entry
  readonly lists: Lists
  readonly dialer: Dialer
  /** How many subscribers each resource has. */
  readonly #watched = new Map<string, number>()

  constructor(scope: Scope, name: string, entry: Entry) {
    this.name = name
    this.entry = entry
    this.lists = new Lists(scope, name, entry)
    const refresh = (connection: Connection | undefined, kinds: ListKind[], changed?: boolean) => {
      for (const kind of connection ? kinds : [])
        this.lists.fetch(connection as Connection, kind, changed).catch(() => {})
    }
    this.dialer = new Dialer(scope, name, entry, {
      connected: (connection) => {
        refresh(connection, allLists)
        if (this.#watched.size > 0) connection.watch([...this.#watched.keys()]).catch(() => {})
      },
      schemaOf: (tool) => this.lists.get('tools')?.find(({ name }) => name === tool)?.inputSchema,
      notification: (method, params, session) => {
        const { uri } = params
        const kinds = allLists.filter((kind) => method === `notifications/${listKinds[kind].family}/list_changed`)
        refresh(this.dialer.connection, kinds, true)
        if (method === 'notifications/resources/updated' && typeof uri === 'string') {
          scope.use(changes).emit('resource', { ...params, uri })
        }
        if (session && sessionNotices.includes(method)) scope.use(changes).emit('notice', session, method, params)
      },
    })
  }

  get role() {
    return this.entry.role ?? 'runner'
  }

  /** The tools that its filters let through, from the list as it was last seen. */
  tools(): (RawTool & Required<Pick<RawTool, 'origin'>>)[] {
    const { tools: only, exclude = [], prefix } = this.entry
    return ((this.lists.get('tools') ?? []) as ToolListing[])
      .filter(({ name }) => (!only || matchesAny(only, name)) && !matchesAny(exclude, name))
      .map((tool) => {
        // Hosts refuse a whole list over one schema that does not say it is an object.
        const inputSchema = { type: 'object', ...(isRecord(tool.inputSchema) && tool.inputSchema) }
        const proxied = rawTool(
          { ...tool, inputSchema, name: listedName(this.name, tool.name, prefix) },
          {
            role: this.role,
            handler: (input, context) => this.request('tools/call', { name: tool.name, arguments: input }, context),
          },
        )
        return { ...proxied, origin: { upstream: this.name, tool: tool.name } }
      })
  }

  /** Starts it if need be, and asks for a list afresh. */
  fetch(kind: ListKind, signal?: AbortSignal): Promise<Payload[]> {
    return this.#use((connection) => abortable(this.lists.fetch(connection, kind), signal), signal)
  }

  async request(method: string, params: Payload, context: Context): Promise<Payload> {
    const { timeoutMs } = this.entry
    const send = (connection: Connection) =>
      timeoutMs
        ? withDeadline(timeoutMs, context.signal, (signal) => connection.request(method, params, context, signal))
        : connection.request(method, params, context)
    const result = await this.#use(send, context.signal, method === 'tools/call')
    this.dialer.succeeded()
    return result
  }

  /** Has the resource's updates reported until the signal aborts. */
  async watch(uri: string, signal?: AbortSignal): Promise<void> {
    const count = async (step: number, connection?: Connection) => {
      const before = [...this.#watched.keys()]
      const subscribers = (this.#watched.get(uri) ?? 0) + step
      if (subscribers > 0) this.#watched.set(uri, subscribers)
      else this.#watched.delete(uri)
      if (before.length !== this.#watched.size) await connection?.watch([...this.#watched.keys()], before)
    }
    const connection = await abortable(this.dialer.connect(), signal)
    signal?.addEventListener('abort', () => count(-1, this.dialer.connection).catch(() => {}))
    await count(1, connection)
  }

  /** Work is tried once more on a new connection only when the upstream cannot have acted on it. */
  async #use<T>(work: (connection: Connection) => Promise<T>, signal?: AbortSignal, acts = false): Promise<T> {
    for (let tries = 1; ; tries++) {
      const connection = this.dialer.connection ?? (await abortable(this.dialer.connect(), signal))
      try {
        return await work(connection)
      } catch (cause) {
        if (cause instanceof RpcError || signal?.aborted) throw cause
        if (cause instanceof Undelivered) this.dialer.retire(connection, cause.message)
        if (cause instanceof Undelivered && tries === 1) continue
        const refused = cause instanceof Undelivered || (cause as FlowjigError).code === 'denied'
        const doubt = acts && !refused ? ' The call may have had its effect, and was not sent again.' : ''
        const message = `The upstream ${this.name} gave no answer.${doubt} ${this.dialer.explain(messageOf(cause))}`
        throw new FlowjigError('unavailable', message, { cause })
      }
    }
  }
}
