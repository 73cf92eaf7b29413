import { changes, type List } from '../core/changes.ts'
import { FlowjigError, messageOf } from '../core/errors.ts'
import { type Payload, RpcError, rpcCodes } from '../core/host.ts'
import { type Scope, warn } from '../core/services.ts'
import { isRecord } from '../core/values.ts'
import type { Entry } from './config.ts'
import type { Connection } from './connection.ts'
import { keptFile } from './files.ts'

/** For each list: how it is asked for, the capability and notification that it falls under, and its entries' key. */
export const listKinds = {
  tools: { method: 'tools/list', family: 'tools', key: 'name' },
  resources: { method: 'resources/list', family: 'resources', key: 'uri' },
  resourceTemplates: { method: 'resources/templates/list', family: 'resources', key: 'uriTemplate' },
  prompts: { method: 'prompts/list', family: 'prompts', key: 'name' },
} satisfies Record<string, { method: string; family: List; key: string }>

export type ListKind = keyof typeof listKinds
export const allLists = Object.keys(listKinds) as ListKind[]

type Kept = Partial<Record<ListKind, Payload[]>>

const maxEntries = 50_000
const listTimeoutMs = 60_000

async function fetchList(connection: Connection, kind: ListKind): Promise<Payload[]> {
  const { method, family, key } = listKinds[kind]
  if (!connection.greeting.capabilities[family]) return []
  const entries: Payload[] = []
  const seen = new Set<unknown>()
  const signal = AbortSignal.timeout(listTimeoutMs)
  for (let cursor: unknown; !seen.has(cursor); ) {
    seen.add(cursor)
    const page: Payload = await connection.request(method, { cursor }, undefined, signal).catch((error) => {
      if (error instanceof RpcError && error.rpc.code === rpcCodes.method) return {}
      throw error
    })
    // One malformed entry would make a host refuse the whole list, with every other upstream's part of it.
    for (const entry of [page[kind]].flat()) {
      if (isRecord(entry) && typeof entry[key] === 'string' && typeof entry.name === 'string') entries.push(entry)
    }
    if (entries.length > maxEntries) throw new FlowjigError('limit', `Its ${method} has over ${maxEntries} entries.`)
    cursor = page.nextCursor || undefined
  }
  return entries
}

/** What an upstream offers, kept on disk so that it can be listed without being started. */
export class Lists {
  readonly #scope: Scope
  readonly #file: ReturnType<typeof keptFile<Kept>>
  readonly #fetching = new Map<ListKind, { done: Promise<Payload[]>; stale: boolean }>()
  readonly #fetchedAt = new Map<ListKind, number>()
  #kept: Kept
  /** Whether any Flowjig has tried to start this upstream before. */
  tried: boolean

  constructor(scope: Scope, name: string, { command, args, env, cwd, url, headers }: Entry) {
    this.#scope = scope
    this.#file = keptFile<Kept>(scope, name, 'lists', [command, args, env, cwd, url, headers])
    const kept = this.#file.read()
    this.#kept = kept ?? {}
    this.tried = kept !== undefined
  }

  /** Undefined if it has never been fetched. The same array is given until the list changes. */
  get(kind: ListKind): Payload[] | undefined {
    return this.#kept[kind]
  }

  ageMs(kind: ListKind): number {
    return Date.now() - (this.#fetchedAt.get(kind) ?? 0)
  }

  markTried(): void {
    if (!this.tried) this.#save()
  }

  /** Joins a fetch that is under way. If the list has `changed` since that began, it is fetched once more. */
  fetch(connection: Connection, kind: ListKind, changed = false): Promise<Payload[]> {
    const running = this.#fetching.get(kind)
    if (running) {
      running.stale ||= changed
      return running.done
    }
    const fetching = { stale: true, done: Promise.resolve<Payload[]>([]) }
    this.#fetching.set(kind, fetching)
    fetching.done = (async () => {
      // Bounded, for a server that announces a change whenever it is asked.
      for (let round = 0; fetching.stale && round < 3; round++) {
        fetching.stale = false
        this.#set(kind, await fetchList(connection, kind))
      }
      return this.#kept[kind] ?? []
    })().finally(() => this.#fetching.delete(kind))
    return fetching.done
  }

  #set(kind: ListKind, entries: Payload[]): void {
    const before = this.#kept[kind]
    this.#fetchedAt.set(kind, Date.now())
    if (JSON.stringify(before) === JSON.stringify(entries)) return
    this.#kept = { ...this.#kept, [kind]: entries }
    this.#save()
    if (before || entries.length > 0) this.#scope.use(changes).emit('list', listKinds[kind].family)
  }

  #save(): void {
    this.tried = true
    try {
      this.#file.write(this.#kept)
    } catch (error) {
      warn(this.#scope, `An upstream's lists could not be kept: ${messageOf(error)}`)
    }
  }
}
