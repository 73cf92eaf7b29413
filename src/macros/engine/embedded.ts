import { setMaxListeners } from 'node:events'
import { hostname } from 'node:os'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { type Scope, service } from '../../core/services.ts'
import { interpret, keyOf, type Port } from './interpreter.ts'
import { Performer } from './performer.ts'
import { planOf } from './plan.ts'
import type { Engine, Macros, Run } from './run.ts'
import { SqliteStore } from './sqlite-store.ts'

const beatMs = 250
/** A process that has been silent for this long is taken for dead, even where its id is in use. */
const silenceMs = 60_000

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

const closing = new Error('Flowjig closed.')

/** Runs macros in this process, journalled in SQLite. */
class EmbeddedEngine implements Engine {
  readonly store: SqliteStore
  readonly #active = new Map<string, { stop: AbortController; ended: Promise<void> }>()

  constructor(scope: Scope) {
    this.store = new SqliteStore(scope)
    scope.onClose(async () => {
      for (const { stop } of this.#active.values()) stop.abort(closing)
      await Promise.allSettled([...this.#active.values()].map(({ ended }) => ended))
    })
  }

  claim(run: Run): boolean {
    return this.store.claim(run)
  }

  async start(run: Run, macros: Macros, context: Context): Promise<void> {
    const stop = new AbortController()
    setMaxListeners(0, stop.signal)
    const beat = setInterval(() => this.store.beat(run) || stop.abort(), beatMs)
    const ended = this.store
      .logging(run, () => this.#execute(run, macros, context, stop))
      .finally(() => {
        clearInterval(beat)
        this.#active.delete(run.runId)
      })
    ended.catch((error) => context.options.logger?.error(messageOf(error), { runId: run.runId }))
    this.#active.set(run.runId, { stop, ended })
  }

  async wait(run: Run): Promise<void> {
    const active = this.#active.get(run.runId)
    if (active) return active.ended
    while (this.store.run(run.runId)?.status === 'running' && this.alive(run)) await setTimeout(50)
  }

  async cancel(run: Run): Promise<void> {
    this.store.requestCancel(run)
    this.#active.get(run.runId)?.stop.abort()
  }

  alive(run: Run): boolean {
    if (this.#active.has(run.runId)) return true
    const owner = this.store.owner(run)
    if (!owner || Date.now() - owner.beat > silenceMs) return false
    return owner.host !== hostname() || exists(owner.pid)
  }

  async #execute(run: Run, macros: Macros, context: Context, stop: AbortController): Promise<void> {
    const { signal } = stop
    let [steps, paused, told] = [0, performance.now(), performance.now()]
    const portFor = (performer: Performer): Port => ({
      stopping: () => signal.aborted,
      sleep: (ms) => setTimeout(ms, undefined, { signal }).catch(() => {}),
      async perform(task) {
        const now = performance.now()
        if (task.do === 'run') steps++
        if (run.awaited && now - told > 200) {
          told = now
          context.progress(`Step ${steps}: ${keyOf(task.place, task.step)}`)
        }
        // Steps that call nothing would otherwise keep out other callers, and a cancellation.
        if (now - paused > 20) {
          paused = now
          await setImmediate()
        }
        return performer.perform(task, signal)
      },
    })
    try {
      const performer = await Performer.open(run, macros, this.store, context)
      performer.fresh = run.turn === 0
      const outcome = await interpret(planOf(macros), run.macro, [], portFor(performer))
      await performer.finish(outcome, signal.reason === closing ? 'interrupted' : 'cancelled')
    } catch (error) {
      stop.abort(closing)
      this.store.update({ ...run, status: 'interrupted', error: messageOf(error), endedAt: Date.now() })
    }
  }
}

export const embeddedEngine = service<Engine>((scope) => new EmbeddedEngine(scope))
