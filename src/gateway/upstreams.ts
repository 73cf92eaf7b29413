import { randomUUID } from 'node:crypto'
import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { changes } from '../core/changes.ts'
import { FlowjigError, messageOf } from '../core/errors.ts'
import type { Payload } from '../core/host.ts'
import { type Scope, warn } from '../core/services.ts'
import type { RawTool } from '../core/tool.ts'
import { configPath } from '../platform/config.ts'
import { readTextIfAny, writeFile } from '../platform/files.ts'
import { folders } from '../platform/folders.ts'
import { parseEntry, readEntries } from './config.ts'
import { allLists, type ListKind } from './lists.ts'
import { fullName, listedName, shortPrefix } from './names.ts'
import { gatewaySettings } from './settings.ts'
import { Upstream } from './upstream.ts'
import { endsWithin } from './waits.ts'

/** An entry of config.json, and the upstream made from it or why there is none. */
export interface Configured {
  written: string
  upstream?: Upstream
  problem?: string
}

interface ToolIndex {
  lists: unknown[]
  listed: RawTool[]
  byName: Map<string, RawTool>
}

function watch(scope: Scope, path: string, onChange: () => void): () => void {
  const listener = () => {
    try {
      onChange()
    } catch (error) {
      warn(scope, `The upstreams stay as they were: ${messageOf(error)}`)
    }
  }
  watchFile(path, { persistent: false, interval: 500 }, listener)
  return () => unwatchFile(path, listener)
}

/** A workspace's upstreams, kept in step with its config.json. */
export class Upstreams {
  readonly configured = new Map<string, Configured>()
  readonly #scope: Scope
  readonly #id = randomUUID()
  readonly #noticePath: string
  readonly #leaving = new Set<Promise<void>>()
  #active: Upstream[] = []
  #index?: ToolIndex
  #firstWait?: Promise<unknown>

  constructor(scope: Scope) {
    this.#scope = scope
    this.#read()
    this.#noticePath = join(scope.use(folders).data, 'upstreams', 'disconnect.json')
    const unwatch = [
      watch(scope, configPath(scope), () => this.sync()),
      watch(scope, this.#noticePath, () => {
        const { name, from } = JSON.parse(readTextIfAny(this.#noticePath) ?? '{}')
        if (from !== this.#id) void this.configured.get(name)?.upstream?.dialer.hangUp()
      }),
    ]
    scope.onClose(() => {
      for (const stop of unwatch) stop()
      return Promise.all([...this.#leaving, ...this.#active.map(({ dialer }) => dialer.hangUp())])
    })
  }

  get active(): Upstream[] {
    return this.#active
  }

  /** Reads config.json again. Resolves when the upstreams that left it have ended. */
  sync(): Promise<unknown> {
    if (this.#read()) {
      for (const list of ['tools', 'resources', 'prompts'] as const) this.#scope.use(changes).emit('list', list)
    }
    return Promise.all(this.#leaving)
  }

  named(name: string): Upstream {
    void this.sync()
    const { upstream, problem } = this.configured.get(name) ?? {}
    if (upstream?.entry.disabled)
      throw new FlowjigError('unavailable', `The upstream ${name} is disabled in config.json.`)
    if (upstream) return upstream
    if (problem) throw new FlowjigError('invalid', `The entry of the upstream ${name} is wrong: ${problem}`)
    const known = [...this.configured.keys()].join(', ')
    throw new FlowjigError(
      'not-found',
      `There is no upstream ${name}. ${known ? `There are: ${known}.` : 'Add one first.'}`,
    )
  }

  /** Other Flowjig processes hold connections of their own, so they are told through a file that they watch. */
  async disconnect(name: string): Promise<void> {
    await this.named(name).dialer.hangUp()
    writeFile(this.#noticePath, JSON.stringify({ name, from: this.#id, nonce: randomUUID() }))
  }

  /**
   * Starts the upstreams whose list was never seen. Hosts may ignore list changes, so one that has never been
   * tried is given a moment. It is given it once: after that a slow or broken upstream delays nobody.
   */
  async discover(kind: ListKind): Promise<void> {
    const unseen = this.#active.filter(({ lists }) => !lists.get(kind))
    const firstTries = unseen.flatMap((upstream) => {
      const { tried } = upstream.lists
      upstream.lists.markTried()
      const fetched = Promise.allSettled((tried ? [kind] : allLists).map((each) => upstream.fetch(each)))
      return tried ? [] : fetched
    })
    if (firstTries.length > 0) {
      this.#firstWait = endsWithin(this.#scope.use(gatewaySettings).upstreamWaitMs, Promise.all(firstTries))
    }
    await this.#firstWait
  }

  /** With `patient`, it also waits for the upstreams whose tools were never seen, however slow they are. */
  async tools(patient = false): Promise<RawTool[]> {
    const unseen = patient ? this.#active.filter(({ lists }) => !lists.get('tools')) : []
    await Promise.allSettled(unseen.map((upstream) => upstream.fetch('tools')))
    await this.discover('tools')
    return this.#indexed().listed
  }

  /** A tool that is not in the kept lists may be new, so the upstreams that could own its name are asked. */
  async find(name: string, signal?: AbortSignal): Promise<RawTool | undefined> {
    const known = () => this.#indexed().byName.get(name)
    const kept = known()
    if (kept) return kept
    await this.ownerOf(name)?.fetch('tools', signal)
    if (known()) return known()
    const unseen = this.#active.filter(({ entry, lists }) => entry.prefix === false && !lists.get('tools'))
    const finds = unseen.map(
      async (upstream) => (await upstream.fetch('tools', signal)) && (known() ?? Promise.reject()),
    )
    return Promise.any(finds).catch(() => undefined)
  }

  /** The upstream whose prefix a tool's or a prompt's name has. */
  ownerOf(name: string): Upstream | undefined {
    void this.sync()
    const owns = (upstream: string) =>
      [upstream, shortPrefix(upstream)].some((each) => name.startsWith(fullName(each, '')))
    const owner = [...this.configured.keys()].find(owns)
    return owner === undefined ? undefined : this.named(owner)
  }

  #indexed(): ToolIndex {
    const lists: (Payload[] | undefined)[] = this.#active.map((upstream) => upstream.lists.get('tools'))
    if (this.#index?.lists.every((list, at) => list === lists[at])) return this.#index
    const tools = this.#active.flatMap((upstream) => upstream.tools())
    // Full names are given out first, so that no upstream can take the name by which a macro knows another's tool.
    const byName = new Map(tools.map((tool) => [fullName(tool.origin.upstream, tool.origin.tool), tool]))
    const listed = tools.flatMap((tool) => {
      // Of two tools that want one name, the later keeps its prefix.
      const names = [tool.name, listedName(tool.origin.upstream, tool.origin.tool)]
      const name = names.find((each) => (byName.get(each) ?? tool) === tool)
      if (!name) return []
      tool.name = tool.tool.name = name
      byName.set(name, tool)
      return tool
    })
    this.#index = { lists, listed, byName }
    return this.#index
  }

  /** Whether anything has changed. An upstream whose entry has not keeps its connection. */
  #read(): boolean {
    const entries = Object.entries(readEntries(this.#scope))
    const before = new Map(this.configured)
    this.configured.clear()
    let changed = false
    for (const [name, entry] of entries) {
      const written = JSON.stringify(entry)
      const kept = before.get(name)?.written === written ? before.get(name) : undefined
      if (kept) before.delete(name)
      else changed = true
      this.configured.set(name, kept ?? { written, ...this.#make(name, entry) })
    }
    if (!changed && before.size === 0) return false
    for (const { upstream } of before.values()) {
      const leaving = upstream?.dialer.hangUp()
      if (leaving) this.#leaving.add(leaving)
      void leaving?.then(() => this.#leaving.delete(leaving))
    }
    this.#active = [...this.configured.values()].flatMap(({ upstream }) =>
      upstream?.entry.disabled ? [] : (upstream ?? []),
    )
    this.#index = undefined
    return true
  }

  #make(name: string, entry: unknown): Omit<Configured, 'written'> {
    try {
      return { upstream: new Upstream(this.#scope, name, parseEntry(entry)) }
    } catch (error) {
      return { problem: messageOf(error) }
    }
  }
}
