import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context, Operation } from '../../core/operation.ts'
import { blocksOf, isLoop, kindOf, type Step } from '../format.ts'
import { jinja } from '../values/jinja.ts'
import { withinSize } from '../values/limits.ts'
import { callTool, isIdempotent, stepCaller } from './call.ts'
import { auditRun } from './events.ts'
import { everyBranch, keyOf, type Outcome, type Place, placeIn, type Reply, type Task } from './interpreter.ts'
import { Journal, JournalFault, secretInputs } from './journal.ts'
import { argumentsOf, iterationLimit, openingOf } from './opening.ts'
import { retryOf } from './plan.ts'
import { asNull, Reader, Unknown } from './reader.ts'
import type { Entry, Macros, Run, RunStore } from './run.ts'

/** Does the interpreter's tasks, in this process or as a Temporal activity. None that has ended is done twice. */
export class Performer {
  readonly #run: Run
  readonly #macros: Macros
  readonly #store: RunStore
  readonly #context: Context
  readonly #journal: Journal
  readonly #reader: Reader
  readonly #operations = new Map<string, Operation | undefined>()
  /** Nothing else has worked on this run, so a task need not look for its own earlier entry. */
  fresh = false

  static async open(run: Run, macros: Macros, store: RunStore, context: Context): Promise<Performer> {
    const root = await new Journal(store, run.runId).read('')
    if (!root) throw new FlowjigError('invalid', 'The run died before its inputs were stored. Start it again.')
    const secrets = secretInputs(macros[run.macro], root.args)
    context.conceal(secrets)
    return new Performer(run, macros, store, context, new Journal(store, run.runId, secrets))
  }

  private constructor(run: Run, macros: Macros, store: RunStore, context: Context, journal: Journal) {
    this.#run = run
    this.#macros = macros
    this.#store = store
    this.#context = context
    this.#journal = journal
    this.#reader = new Reader(macros, journal, context.use(jinja))
  }

  async perform(task: Task, signal: AbortSignal): Promise<Reply> {
    const { place } = task
    const { step } = this.#reader.placed(place, task.step)
    const iteration = task.do === 'test' || task.do === 'collect'
    const key = keyOf(place, iteration ? undefined : step.id)
    if (task.do === 'test') return this.#test(step, place, key)
    const earlier = this.fresh && task.do !== 'close' ? undefined : await this.#journal.read(key)
    const attempt = task.do === 'run' ? task.attempt : 0
    if (
      earlier?.ms !== undefined &&
      (earlier.status !== 'failed' || earlier.final || (earlier.attempt ?? 0) >= attempt)
    ) {
      return this.#outcomeOf(earlier)
    }
    const kind = iteration ? 'iteration' : kindOf(step)
    const entry: Entry = {
      key,
      step: step.id,
      kind,
      tool: step.tool ?? step.macro,
      status: 'running',
      startedAt: Date.now(),
    }
    const first = !earlier && attempt === 0
    try {
      if (task.do === 'skip') return await this.#end(entry, { status: 'skipped' }, first)
      if (task.do === 'close') return await this.#close(step, place, earlier ?? entry, task)
      if (task.do === 'open')
        return await this.#open(step, place, earlier?.status === 'running' ? earlier : entry, first)
      if (step.tool) return await this.#call(step, place, Object.assign(entry, { attempt }), earlier, signal)
      const value = this.#reader.resolve(iteration ? step.collect : step.value, place)
      const result = withinSize(await (iteration ? value.catch(asNull) : value))
      return await this.#end(entry, { status: 'success', result }, first)
    } catch (error) {
      if (error instanceof JournalFault) throw error
      if (error instanceof Unknown) return this.#end(entry, { status: 'planned' }, first)
      return this.#end(earlier ?? entry, { status: 'failed', error: messageOf(error), final: true }, first)
    }
  }

  /** Works out the run's outputs and records how it ended. */
  async finish(outcome: Outcome, stoppedAs: 'cancelled' | 'interrupted'): Promise<void> {
    const root = (await this.#journal.read('')) as Entry
    let ended = outcome
    let result: unknown
    if (outcome.status === 'success' || outcome.status === 'partial_failure') {
      try {
        result = await this.#outputs(placeIn(this.#run.macro))
      } catch (error) {
        if (error instanceof JournalFault) throw error
        ended = { status: 'failed', error: this.#journal.hide(`outputs: ${messageOf(error)}`), keys: [] }
      }
    }
    const status = ended.status === 'stopped' || ended.status === 'skipped' ? stoppedAs : ended.status
    const { error, keys } = 'keys' in ended ? ended : { error: undefined, keys: undefined }
    if (result !== undefined) {
      await this.#journal.write({
        ...root,
        status: 'success',
        result: this.#run.awaited ? result : this.#journal.hide(result),
      })
    }
    const run: Run = { ...this.#run, status, error, keys, endedAt: Date.now() }
    await this.#store.update(run)
    auditRun(run, this.#context)
    if (!this.#run.awaited && (result !== undefined || this.#run.dry)) await this.#store.forgetSecrets(this.#run.runId)
  }

  #outputs(place: Place): Promise<unknown> {
    return this.#reader.resolve(this.#macros[place.macro]?.outputs ?? {}, place, 'return')
  }

  async #call(step: Step, place: Place, entry: Entry, earlier: Entry | undefined, signal: AbortSignal): Promise<Reply> {
    const name = step.tool ?? ''
    if (!this.#operations.get(name)) this.#operations.set(name, await this.#context.find(name))
    const operation = this.#operations.get(name)
    if (!operation) throw new FlowjigError('not-found', `There is no tool ${name} here.`)
    if (earlier?.status === 'running' && !earlier.idempotent) {
      const error = `${entry.key} (${name}) was interrupted, and may or may not have had its effect.`
      return { status: 'waiting', error, keys: [entry.key] }
    }
    const first = !earlier && !entry.attempt
    const { dry, caller, granted } = this.#run
    const args = await argumentsOf(step, place, this.#reader).catch((error) => {
      if (!(error instanceof Unknown)) throw error
    })
    if (!args || (dry && (dry === 'nothing' || operation.effect !== 'read'))) {
      return this.#end(entry, { status: 'planned', args: await this.#reader.resolve(step.args, place, 'show') }, first)
    }
    Object.assign(entry, { args, idempotent: isIdempotent(step, operation) })
    await this.#journal.write(entry, first)
    const isGranted = [...place.via, place.macro].some((id) => granted.includes(id))
    const request = { step, operation, args, signal, caller: stepCaller(caller, place.macro, isGranted) }
    const ending = await callTool(request, this.#context)
    // Its entry stays as it is: nobody knows how far the call got.
    if (signal.aborted && ending.result === undefined) return { status: 'stopped' }
    if (ending.status === 'failed' && (entry.attempt ?? 0) >= (retryOf(step)?.times ?? 0)) ending.final = true
    return this.#end(entry, ending, false)
  }

  async #open(step: Step, place: Place, entry: Entry, first: boolean): Promise<Reply> {
    if (entry.n !== undefined) return { status: 'running', n: entry.n }
    const opening = await openingOf(step, place, this.#reader, this.#macros).catch((error) => {
      if (!(error instanceof Unknown)) throw error
      return { unknown: true, n: isLoop(step) ? 1 : blocksOf(step).length > 0 ? everyBranch : 0 }
    })
    await this.#journal.write({ ...entry, ...opening }, first)
    return { status: 'running', n: opening.n }
  }

  async #test(step: Step, place: Place, key: string): Promise<Reply> {
    const index = place.loops.at(-1)?.[1] ?? 0
    try {
      if (!(await this.#reader.holds(step.while ?? false, place))) return { status: 'running', n: 0 }
      if (index < iterationLimit(step)) return { status: 'running', n: 1 }
      throw new FlowjigError('limit', `Its condition still holds after max_iterations (${index}).`)
    } catch (error) {
      if (error instanceof JournalFault) throw error
      if (error instanceof Unknown) return { status: 'running', n: index === 0 ? 1 : 0 }
      return { status: 'failed', error: this.#journal.hide(`${key}: ${messageOf(error)}`), keys: [], final: true }
    }
  }

  async #close(step: Step, place: Place, entry: Entry, { outcome, n }: Task & { do: 'close' }): Promise<Reply> {
    if (outcome.status === 'failed') {
      await this.#end(entry, { status: 'failed', error: outcome.error, final: true }, false)
      return { ...outcome, keys: [...outcome.keys, entry.key] }
    }
    const result = step.macro ? await this.#outputs(placeIn(step.macro, entry.key, place)) : undefined
    return this.#end(entry, { status: outcome.status as 'success', n, result }, false)
  }

  async #end(entry: Entry, ending: Partial<Entry>, first: boolean): Promise<Outcome> {
    const ended = Object.assign(entry, ending, { ms: Date.now() - entry.startedAt })
    await this.#journal.write(ended, first)
    return this.#outcomeOf(ended)
  }

  #outcomeOf({ key, status, error, final }: Entry): Outcome {
    if (status === 'failed') return { status, error: this.#journal.hide(`${key}: ${error}`), keys: [key], final }
    return { status: status === 'skipped' || status === 'partial_failure' ? status : 'success' }
  }
}
