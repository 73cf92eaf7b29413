import { FlowjigError } from '../../core/errors.ts'
import { type Scope, service } from '../../core/services.ts'
import type { Macros, Row, Run, RunFilter, RunStore } from '../engine/run.ts'
import { digest } from '../files.ts'
import { macroSettings } from '../settings.ts'
import { type Blobs, sharedBlobs } from './blobs.ts'

const format = 1
const readsAtOnce = 32

/**
 * Runs as plain objects, each written by one worker at a time:
 * `runs/<id>`, and under `journals/<id>/` the `macros`, each entry in `steps/`, a mark in `order/` for when it began,
 * and a mark in `secret/` while it holds one.
 */
class SharedStore implements RunStore {
  readonly #blobs: Blobs
  readonly #keptMs: number
  #marks = 0
  #sweptAt = 0

  constructor(scope: Scope) {
    this.#blobs = sharedBlobs(scope)
    this.#keptMs = scope.use(macroSettings).runDays * 86_400_000
  }

  async create(run: Run, macros: Macros): Promise<void> {
    await this.#blobs.put(`journals/${run.runId}/macros`, JSON.stringify(macros))
    await this.update(run)
  }

  update(run: Run): Promise<void> {
    return this.#blobs.put(`runs/${run.runId}`, JSON.stringify({ ...run, format }))
  }

  async run(runId: string): Promise<Run | undefined> {
    const run = JSON.parse((await this.#blobs.get(`runs/${runId}`)) ?? 'null') ?? undefined
    if (run?.format > format)
      throw new FlowjigError('invalid', `The run ${runId} is from a newer Flowjig. Upgrade Flowjig.`)
    return run
  }

  async macros(runId: string): Promise<Macros> {
    return JSON.parse((await this.#blobs.get(`journals/${runId}/macros`)) ?? '{}')
  }

  async list({ macro, status, limit, offset }: RunFilter): Promise<Run[]> {
    const ids = (await this.#blobs.list('runs')).reverse()
    const found: Run[] = []
    while (ids.length > 0 && found.length < offset + limit) {
      const runs = await Promise.all(ids.splice(0, readsAtOnce).map((id) => this.run(id)))
      found.push(
        ...runs.flatMap((run) =>
          run && run.macro === (macro ?? run.macro) && run.status === (status ?? run.status) ? run : [],
        ),
      )
    }
    return found.slice(offset, offset + limit)
  }

  async write(runId: string, { key, shown, whole, first }: Row): Promise<void> {
    const [folder, name] = [`journals/${runId}`, digest(key)]
    const turn = Date.now().toString(36) + (this.#marks++ % 36 ** 4).toString(36).padStart(4, '0')
    // The marks come first, so that a kill leaves no entry without them.
    await Promise.all([
      first && this.#blobs.put(`${folder}/order/${turn}-${name}`, ''),
      whole && this.#blobs.put(`${folder}/secret/${name}`, ''),
    ])
    await this.#blobs.put(`${folder}/steps/${name}`, whole ? `${shown}\n${whole}` : shown)
  }

  read(runId: string, key: string, part: 'shown' | 'whole'): Promise<string | undefined> {
    return this.#read(runId, digest(key), part)
  }

  async trace(runId: string, { offset, limit }: { offset: number; limit: number }) {
    const marks = await this.#blobs.list(`journals/${runId}/order`)
    const names = [...new Set(marks.map((mark) => mark.slice(mark.indexOf('-') + 1)))]
    const wanted = names.slice(offset, offset + limit)
    const rows: (string | undefined)[] = []
    while (wanted.length > 0)
      rows.push(...(await Promise.all(wanted.splice(0, readsAtOnce).map((name) => this.#read(runId, name, 'shown')))))
    return { total: names.length, rows: rows.filter((row) => row !== undefined) }
  }

  async forgetSecrets(runId: string): Promise<void> {
    for (const name of await this.#blobs.list(`journals/${runId}/secret`)) {
      const shown = await this.#read(runId, name, 'shown')
      if (shown) await this.#blobs.put(`journals/${runId}/steps/${name}`, shown)
      await this.#blobs.remove(`journals/${runId}/secret/${name}`)
    }
  }

  /** Removes the runs that ended too long ago. It looks at most once an hour. */
  async sweep(): Promise<void> {
    if (Date.now() - this.#sweptAt < 3_600_000) return
    this.#sweptAt = Date.now()
    const limit = Math.floor(Date.now() - this.#keptMs)
    for (const id of (await this.#blobs.list('runs')).filter((id) => id < limit.toString(36))) {
      if (((await this.run(id))?.endedAt ?? limit) >= limit) continue
      await this.#blobs.removeFolder(`journals/${id}`)
      await this.#blobs.remove(`runs/${id}`)
    }
  }

  async #read(runId: string, name: string, part: 'shown' | 'whole'): Promise<string | undefined> {
    return (await this.#blobs.get(`journals/${runId}/steps/${name}`))?.split('\n').at(part === 'shown' ? 0 : -1)
  }
}

export const sharedStore = service((scope) => new SharedStore(scope))
