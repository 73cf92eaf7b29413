import { LRUCache } from 'lru-cache'
import { messageOf } from '../../core/errors.ts'
import { isSecretKey, redact, redacted } from '../../platform/secrets.ts'
import type { Macro } from '../format.ts'
import type { Entry, RunStore } from './run.ts'

const cacheLength = 16 * 2 ** 20

/** The store failed, and not the step, which must not be recorded as having failed. */
export class JournalFault extends Error {}

async function stored<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (cause) {
    throw new JournalFault(`The run's journal cannot be used: ${messageOf(cause)}`, { cause })
  }
}

/** The values that a macro declares secret, whatever they look like. A very short one is in any text by chance. */
export const secretInputs = (macro: Macro | undefined, inputs: unknown): string[] =>
  Object.entries(inputs ?? {}).flatMap(([name, value]) => {
    const isSecret = macro?.inputs?.[name]?.writeOnly === true || isSecretKey(name)
    return isSecret && typeof value === 'string' && value.length > 3 ? value : []
  })

/** For a value and its redacted copy, which has the same shape. */
function isSame(value: unknown, copy: unknown): boolean {
  if (typeof value !== 'object' || value === null || typeof copy !== 'object') return value === copy
  for (const key in value) if (!isSame(value[key as never], copy?.[key as never])) return false
  return true
}

/** One run's entries. What a trace shows never holds a secret; the whole entry is kept for later steps to read. */
export class Journal {
  readonly #store: RunStore
  readonly #runId: string
  readonly #cache = new LRUCache<string, Entry>({ max: 500, maxSize: cacheLength })
  /** A call is written at its start and at its end, and its arguments need one look. */
  #plainArgs: unknown
  readonly #secrets: string[]

  constructor(store: RunStore, runId: string, secrets: string[] = []) {
    this.#secrets = secrets
    this.#store = store
    this.#runId = runId
  }

  /** As it is in the store now. */
  async read(key: string): Promise<Entry | undefined> {
    const json = await stored(() => this.#store.read(this.#runId, key, 'whole'))
    return json === undefined ? undefined : this.#keep(JSON.parse(json), json)
  }

  /** Only for what no longer changes: an ended step, or the arguments of one that has begun. */
  async recall(key: string, settled: 'ended' | 'begun'): Promise<Entry | undefined> {
    const kept = this.#cache.get(key)
    const holds = kept && (settled === 'begun' || kept.status === 'success' || kept.final)
    return holds ? kept : this.read(key)
  }

  write(entry: Entry, first = false): Promise<void> {
    const json = JSON.stringify(entry)
    const { key, args, result, error } = entry
    const isPlain = (args === this.#plainArgs || this.#isPlain(args)) && this.#isPlain(result) && this.#isPlain(error)
    if (isPlain) this.#plainArgs = args
    this.#keep(entry, json)
    const shown = isPlain ? json : JSON.stringify({ ...entry, ...this.hide({ args, result, error }) })
    return stored(() => this.#store.write(this.#runId, { key, shown, whole: isPlain ? undefined : json, first }))
  }

  #isPlain(value: unknown): boolean {
    return value === undefined || isSame(value, this.hide(value))
  }

  hide<T>(value: T): T {
    if (this.#secrets.length === 0 || value === undefined) return redact(value)
    const without = (text: string) => this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, redacted), text)
    return JSON.parse(JSON.stringify(redact(value), (_, item) => (typeof item === 'string' ? without(item) : item)))
  }

  #keep(entry: Entry, json: string): Entry {
    // However large, an entry must fit: a loop reads its list in every iteration.
    this.#cache.set(entry.key, entry, { size: Math.min(json.length, cacheLength / 4) })
    return entry
  }
}
