import type { ToolResult } from '../../core/tool.ts'
import { blocksOf, isLoop, type Macro, type Step } from '../format.ts'
import { perObject } from '../memo.ts'
import { loopsAround, type Outline, outlineOf, type Placed } from '../outline.ts'
import { evaluate, holds, missing, type Variables, valueAt } from '../values/evaluate.ts'
import type { Jinja } from '../values/jinja.ts'
import { asResult, partOf } from '../values/result.ts'
import { type Expression, isLiteral, type Path, readCondition, readString } from '../values/syntax.ts'
import { keyOf, type Place } from './interpreter.ts'
import type { Journal } from './journal.ts'
import type { Entry, Macros } from './run.ts'

/** In a dry run: the value hangs on a call that was left out. */
export class Unknown extends Error {}

/** The value hangs on an interrupted call that a person chose to go on without. */
class Unanswered extends Error {}

/** One such iteration does not cost a loop the results of the others. */
export const asNull = (error: unknown) => (error instanceof Unanswered ? null : Promise.reject(error))

/** What becomes of a string whose value is not there: an error, itself in a dry run, or null among outputs. */
type Purpose = 'use' | 'show' | 'return'

const parsedIn = perObject((_: Macro) => new Map<string, Expression | undefined>())

/** Works out a macro's values from the journal. It loads only the results that a value reads. */
export class Reader {
  readonly #journal: Journal
  readonly #jinja: Jinja
  readonly #outlines: Map<string, Outline>
  readonly #expressions: Map<string, Expression | undefined>
  readonly #parts = new WeakMap<Entry, Map<string, unknown>>()

  constructor(macros: Macros, journal: Journal, jinja: Jinja) {
    this.#journal = journal
    this.#jinja = jinja
    this.#expressions = parsedIn(Object.values(macros)[0] as Macro)
    this.#outlines = new Map(Object.entries(macros).map(([id, macro]) => [id, outlineOf(macro)]))
  }

  placed(place: Place, id: string): Placed {
    return this.#outlines.get(place.macro)?.get(id) as Placed
  }

  async holds(condition: string | boolean, place: Place): Promise<boolean> {
    const expression = readCondition(condition)
    return holds(evaluate(expression, await this.#variables(expression.reads, place), this.#jinja))
  }

  /** The value with every reference and template in it replaced. What they give is never read as one again. */
  async resolve(value: unknown, place: Place, purpose: Purpose = 'use'): Promise<unknown> {
    if (typeof value === 'string') return this.#resolveString(value, place, purpose)
    if (typeof value !== 'object' || value === null) return value
    if (isLiteral(value)) return value.$literal
    const entries: [string, unknown][] = []
    for (const [key, item] of Object.entries(value)) {
      const resolved = await this.resolve(item, place, purpose)
      if (resolved !== undefined) entries.push([key, resolved])
    }
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
  }

  async #resolveString(text: string, place: Place, purpose: Purpose): Promise<unknown> {
    if (!this.#expressions.has(text)) this.#expressions.set(text, readString(text))
    const expression = this.#expressions.get(text)
    if (!expression) return text
    let variables: Variables | undefined
    try {
      variables = await this.#variables(expression.reads, place)
      const value = evaluate(expression, variables, this.#jinja)
      if (value !== undefined) return value
      const read = variables
      const absent = expression.reads.find((path) => valueAt(read, path) === undefined)
      // An optional input that was not given leaves its argument out.
      if (absent ? absent[0] === 'inputs' && absent.length === 2 : expression.form !== 'query') return undefined
      throw absent ? missing(absent, read) : new Error(`${text} has no value.`)
    } catch (error) {
      if (error instanceof Unknown && purpose !== 'use') return text
      if (error instanceof Unanswered && purpose === 'return') return null
      const steps = Object.values(variables?.steps ?? {}) as Entry[]
      if (purpose === 'return' && steps.some(({ status }) => status === 'failed' || status === 'skipped')) return null
      throw error
    }
  }

  async #variables(reads: Path[], place: Place): Promise<Variables> {
    const steps: Record<string, Record<string, unknown>> = Object.create(null)
    const variables = { inputs: {} as unknown, steps, loop: {} as Record<string, unknown> }
    for (const [root, name = '', part = ''] of reads) {
      if (root === 'inputs') variables.inputs = await this.#given(place.caller)
      else if (root === 'loop') variables.loop[name] = await this.#loopVariable(String(name), place)
      else {
        const status = await this.#part(String(name), 'status', place)
        steps[name] ??= { status }
        steps[name][part] = await this.#part(String(name), String(part), place)
      }
    }
    return variables
  }

  async #given(key: string): Promise<unknown> {
    const entry = await this.#journal.recall(key, 'begun')
    if (entry?.unknown) throw new Unknown()
    return entry?.args
  }

  async #loopVariable(name: string, place: Place): Promise<unknown> {
    const named = place.loops.findLastIndex(([id]) => this.placed(place, id).step.as === name)
    const depth = named < 0 ? place.loops.length - 1 : named
    const [id = '', index = 0] = place.loops[depth] ?? []
    const outside = { ...place, loops: place.loops.slice(0, depth) }
    const { step } = this.placed(place, id)
    if (named < 0 && name === 'previous') return index === 0 ? undefined : this.#iteration(step, index - 1, outside)
    if ((named < 0 && name === 'index') || 'while' in step) return index
    const over = await this.#given(keyOf(outside, id))
    if (Array.isArray(over)) return over[index]
    const range = over as { from: number; step: number }
    return range.from + index * range.step
  }

  async #iteration(loop: Step, index: number, outside: Place): Promise<unknown> {
    const place: Place = { ...outside, loops: [...outside.loops, [loop.id, index]] }
    const last = loop.steps?.at(-1)
    if (!('collect' in loop)) return (last && (await this.#part(last.id, 'outputs', place).catch(asNull))) ?? null
    const entry = await this.#journal.recall(keyOf(place), 'ended')
    if (entry?.status === 'planned') throw new Unknown()
    return entry?.result ?? null
  }

  async #part(id: string, part: string, from: Place): Promise<unknown> {
    const placed = this.placed(from, id)
    const place = { ...from, loops: from.loops.slice(0, loopsAround(placed).length) }
    const entry = await this.#journal.recall(keyOf(place, id), 'ended')
    if (part === 'status') return entry?.status === 'planned' ? 'success' : (entry?.status ?? 'skipped')
    if (part === 'error') return entry?.error ?? null
    if (entry?.status === 'planned' || entry?.unknown) throw new Unknown()
    if (!entry || entry.status === 'skipped') return undefined
    const parts = this.#parts.get(entry) ?? new Map<string, unknown>()
    this.#parts.set(entry, parts)
    if (!parts.has(part)) parts.set(part, await this.#workOut(placed.step, entry, part, place))
    return parts.get(part)
  }

  /** A loop's and a branch's results are put together from their steps' only when something reads them. */
  async #workOut(step: Step, { result, n = 0, status }: Entry, part: string, place: Place): Promise<unknown> {
    if (step.tool && status === 'success' && result === undefined)
      throw new Unanswered(`It needs the result of ${step.id}, which was interrupted and then skipped.`)
    if (step.tool) return result === undefined ? undefined : partOf(result as ToolResult, part)
    if (status === 'failed') return undefined
    let value = result
    if (isLoop(step)) {
      const values: unknown[] = []
      for (let index = 0; index < n; index++) values.push(await this.#iteration(step, index, place))
      value = values
    } else if (blocksOf(step).length > 0) {
      const last = blocksOf(step)[n]?.at(-1)
      return last ? this.#part(last.id, part, place) : null
    }
    return part === 'outputs' ? value : partOf(asResult(value ?? null), part)
  }
}
