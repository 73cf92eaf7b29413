import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../core/values.ts'
import type { Step } from '../format.ts'
import { freeName, toolPrefix } from '../names.ts'
import type { RecordedCall } from '../record/recordings.ts'
import { valueAt } from '../values/evaluate.ts'
import {
  isLiteral,
  type Lookup,
  type Path,
  readString,
  writeLiteral,
  writeLookup,
  writePath,
  writeReference,
} from '../values/syntax.ts'
import { extensionOf, narrowed } from './lines.ts'
import type { LinkedCall } from './link.ts'
import { elementOf, itemsOf, type Loop, listsOf, moved, type Rounds, type Selection, selectionOf } from './loops.ts'
import { captured, Link, linesIn, matchingLines, replay, type Source, sourcesIn, valueOfSource } from './source.ts'

export interface Guess {
  step: string
  argument?: string
  message: string
}

/** What tells whether the extension of a name that was picked from a list is part of what was meant. */
interface Hints {
  /** What the person called the chain. */
  title: string
  /** The calls that took a name of another kind in a second recording. */
  anyKind?: Set<RecordedCall>
}

/** The list and the element that `$loop.item` stands for while a body is written. */
type Around = Selection & { element: number; wholeLines: boolean; loop?: Loop }

/** Where a body reads several fields of a line, its item is the line. */
function aroundOf(selection: Selection, element: number, args: unknown): Around {
  const own = sourcesIn(args).filter((source) => elementOf(source, selection.list) === element)
  return { ...selection, element, wholeLines: new Set(own.map(({ line }) => line?.pattern)).size > 1 }
}

/** Stands in a path for the index of the iteration, which no path can hold. */
const ownIndex = '\0index'

const spell = (lookup: Lookup) => writeLookup(lookup).replace(`[${writeLiteral(ownIndex)}]`, '[loop.index]')

const asValue = (lookup: Lookup) =>
  lookup.filters.length > 0 || lookup.path.includes(ownIndex) ? `{{ ${spell(lookup)} }}` : writeReference(lookup.path)

/** Recorded text stays text, whatever it looks like. */
const asText = (text: string) => (/\{[{%#]|\{$/.test(text) ? `{{ ${writeLiteral(text)} }}` : text)

/** Writes linked calls as a macro's steps. */
export class StepWriter {
  readonly guesses: Guess[] = []
  /** The step that each recorded call became, or became part of. */
  readonly ids = new Map<RecordedCall, string>()
  readonly #taken: Record<string, true> = {}
  readonly #loops = new Map<Loop, Step>()
  readonly #inputs: Record<string, unknown>
  readonly #rounds: Rounds
  readonly #hints: Hints
  #helpers: Step[] = []
  #step = ''

  constructor(inputs: Record<string, unknown>, rounds: Rounds, hints: Hints) {
    this.#inputs = inputs
    this.#rounds = rounds
    this.#hints = hints
  }

  /** A step, after any that only shape its arguments. */
  write(item: LinkedCall | Loop, around?: Around): Step[] {
    if ('rounds' in item) return [this.#loop(item)]
    const { call, guesses } = item
    const id = this.#name(call.tool.split('__').at(-1) ?? 'step')
    this.ids.set(call, id)
    this.#step = id
    this.#helpers = []
    const args = this.#value(item.args, around) as Step['args']
    // That every iteration, or every element of a list, fits rules out a coincidence.
    const isMapped = ({ path }: LinkedCall['guesses'][number]) => valueAt(args, path) === undefined
    for (const { path, message } of around ? [] : guesses.filter((guess) => !isMapped(guess))) {
      this.guesses.push({ step: id, argument: writePath(path), message })
    }
    const target = call.tool.startsWith(toolPrefix)
      ? { macro: call.tool.slice(toolPrefix.length) }
      : { tool: call.tool }
    return [...this.#helpers, { id, ...target, ...(Object.keys(call.args).length > 0 && { args }) }]
  }

  /** Has a loop collect one part of a body step's result, and gives the key that it stands under. */
  collect(loop: Loop, offset: number, part: string): string {
    const step = this.#loops.get(loop) as Step
    const id = this.ids.get(loop.rounds[loop.model]?.[offset]?.call as RecordedCall) ?? ''
    const key = `${id}_${part}`
    step.collect = { ...(step.collect as object), [key]: writeReference(['steps', id, part]) }
    return key
  }

  #name(wanted: string): string {
    const name = freeName(wanted, this.#taken)
    this.#taken[name] = true
    return name
  }

  #loop(loop: Loop): Step {
    const body = loop.rounds[loop.model] ?? []
    const around = {
      ...aroundOf(
        loop,
        loop.element,
        body.map(({ args }) => args),
      ),
      loop,
    }
    const step: Step = { id: this.#name('each'), for: this.#list(around) }
    this.#loops.set(loop, step)
    if (loop.doubt) this.guesses.push({ step: step.id, message: loop.doubt })
    step.steps = body.flatMap((call) => this.write(call, around))
    return step
  }

  #list({ list: { call, path, pattern }, filter = '', wholeLines }: Around): string {
    const place = this.#place({ call, path, conversions: [] })
    if (pattern === undefined) return writeReference(place) + filter
    return asValue({
      path: place,
      filters: [{ name: 'pick_all', args: [wholeLines ? pattern.replace(/(?<!\\)[{}]/g, '') : pattern] }],
    })
  }

  #value(value: unknown, around?: Around): unknown {
    if (value instanceof Link) return this.#link(value, around)
    if (typeof value === 'string') return readString(value) ? { $literal: value } : value
    if (Array.isArray(value)) return (!around && this.#mapping(value)) || value.map((item) => this.#value(item, around))
    if (!isRecord(value)) return value
    if (isLiteral(value) && sourcesIn(value).length === 0) return { $literal: value }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#value(item, around)]))
  }

  /** A list argument with one element for each of an earlier list. */
  #mapping(items: unknown[]): string | undefined {
    const now = (source: Source) => valueOfSource(source, this.#inputs)
    for (const list of items.length > 1 ? sourcesIn(items[0]).flatMap(listsOf) : []) {
      const used = items.map((item) => sourcesIn(item).flatMap((source) => elementOf(source, list) ?? [])[0] ?? -1)
      const fits = (item: unknown, at: number) =>
        isDeepStrictEqual(
          replay(items[0], (source) => now(moved(source, list, used[at] ?? -1))),
          replay(item, now),
        )
      const selection = !used.includes(-1) && items.every(fits) && selectionOf(list, used, this.#inputs)
      if (!selection) continue
      if (selection.doubt) this.guesses.push({ step: this.#step, message: selection.doubt })
      const around = aroundOf(selection, used[0] ?? 0, items[0])
      const collect = this.#value(items[0], around)
      if (collect === '$loop.item') return this.#list(around)
      const field = typeof collect === 'string' && !list.pattern && /^\$loop\.item([.[].*)$/s.exec(collect)?.[1]
      if (field) return `${this.#list(around)}${selection.filter ? '' : '[*]'}${field}`
      const id = this.#name(`${this.#step}_items`)
      this.#helpers.push({ id, for: this.#list(around), steps: [], collect })
      return writeReference(['steps', id, 'outputs'])
    }
  }

  #link({ pieces }: Link, around?: Around): string {
    const parts = pieces.map((piece) => (typeof piece === 'string' ? piece : this.#lookup(piece, around)))
    const [only] = parts
    if (parts.length === 1 && typeof only === 'object') return asValue(only)
    const written = parts.map((part) => (typeof part === 'string' ? asText(part) : `{{ ${spell(part)} }}`))
    return this.#joined(pieces, parts, written).join('')
  }

  /** A text that holds the result of every iteration of a loop, with the same words between them. */
  #joined(pieces: Link['pieces'], parts: (string | Lookup)[], written: string[]): string[] {
    const roundOf = (at: number) => {
      const piece = pieces[at]
      return typeof piece === 'object' && piece.call && !piece.line ? this.#rounds.get(piece.call) : undefined
    }
    const start = pieces.findIndex((_, at) => roundOf(at)?.round === 0)
    const [first, between] = [parts[start], parts[start + 1]]
    const count = roundOf(start)?.loop.rounds.length ?? 0
    if (typeof first !== 'object' || first.path[3] !== 0) return written
    const stride = typeof between === 'string' ? 2 : 1
    const fits = (round: number) =>
      isDeepStrictEqual(parts[start + round * stride], { ...first, path: first.path.with(3, round) }) &&
      (round === 0 || stride === 1 || parts[start + round * stride - 1] === between)
    if (!Array.from({ length: count }, (_, round) => round).every(fits)) return written
    const each = `map(attribute=${writeLiteral(first.path.slice(4).join('.'))})`
    const converted = first.filters.map(({ name }) => ` | map(${writeLiteral(name)})`).join('')
    const all = `${spell({ path: first.path.slice(0, 3), filters: [] })} | ${each}${converted}`
    const glue = writeLiteral(typeof between === 'string' ? between : '')
    return written.toSpliced(start, (count - 1) * stride + 1, `{{ ${all} | join(${glue}) }}`)
  }

  /** The path to a source's value, before any line is picked from it. */
  #place({ call, path }: Source, around?: Around): Path {
    if (!call) return ['inputs', ...path]
    const inLoop = this.#rounds.get(call)
    if (!inLoop || inLoop.loop === around?.loop) return ['steps', this.ids.get(call) ?? '', ...path]
    const { loop, round, offset } = inLoop
    const inStep = around?.loop?.model === round && around.loop.rounds.length === loop.rounds.length
    const key = this.collect(loop, offset, String(path[0]))
    return ['steps', this.#loops.get(loop)?.id ?? '', 'outputs', inStep ? ownIndex : round, key, ...path.slice(1)]
  }

  #lookup(source: Source, around?: Around): Lookup {
    const { call, path, line } = source
    const filters: Lookup['filters'] = source.conversions.map((name) => ({ name, args: [] }))
    const pick = (...args: (string | number)[]) => [{ name: 'pick', args }, ...filters]
    if (around && elementOf(source, around.list) === around.element) {
      if (around.list.pattern === undefined)
        return { path: ['loop', 'item', ...path.slice(around.list.path.length + 1)], filters }
      return { path: ['loop', 'item'], filters: around.wholeLines && line ? pick(line.pattern) : filters }
    }
    const place = this.#place(source, around)
    // Unlike the elements of a write's answer or of a result's content, those that a read finds change from run to run.
    for (const list of line || path[0] === 'content' ? [] : listsOf(source)) {
      const [index, { length }] = [elementOf(source, list) ?? 0, itemsOf(list, this.#inputs)]
      if (length > 1 || call?.readOnly !== false) this.#byPosition(index, length, `in ${writePath(list.path)}`)
    }
    if (!call || !line) return { path: place, filters }
    const pattern = this.#narrowed(call, path, line)
    const matching = matchingLines(call, path, pattern)
    const index = matching.indexOf(line.index)
    const isFile = call.readOnly && extensionOf(captured(linesIn(call, path)[line.index] ?? '', pattern) ?? '')
    if (matching.length > 1 || isFile) this.#byPosition(index, matching.length, `for "${pattern}"`)
    if (pattern === '{*}' && path[0] === 'text' && place[2] === 'text')
      return { path: [...place.slice(0, 2), 'lines', line.index], filters }
    return { path: place, filters: index > 0 ? pick(pattern, index) : pick(pattern) }
  }

  /** One of a list is taken by its position, and the recording cannot tell why that one was chosen. */
  #byPosition(index: number, count: number, where: string): void {
    if (index === 0 && this.#titleWords.includes('first')) return
    const message =
      count === 1
        ? `It takes only the first match ${where}. To take each, record the chain with two.`
        : `It takes match ${index + 1} of ${count} ${where}, by position. If that one was chosen by name, make it an input.`
    if (!this.guesses.some((guess) => guess.message === message)) this.guesses.push({ step: this.#step, message })
  }

  get #titleWords(): string[] {
    return this.#hints.title.toLowerCase().split(/[^a-z0-9]+/)
  }

  /** Among names of several kinds, or where the title says so, the extension is part of what was meant. */
  #narrowed(call: RecordedCall, path: Path, { index, pattern }: NonNullable<Source['line']>): string {
    const extensionAt = (at: number) => extensionOf(captured(linesIn(call, path)[at] ?? '', pattern) ?? '')
    const extension = extensionAt(index)
    const matching = matchingLines(call, path, pattern)
    const anyKind = [...(this.#hints.anyKind ?? [])].some((each) => this.ids.get(each) === this.#step)
    if (!extension || anyKind || JSON.stringify(call.args).includes(`*${extension}`)) return pattern
    if (this.#titleWords.includes(extension.slice(1).toLowerCase())) return narrowed(pattern, extension)
    if (matching.every((at) => extensionAt(at) === extension)) return pattern
    this.guesses.push({ step: this.#step, message: `It takes only ${extension} names, as the recording did.` })
    return narrowed(pattern, extension)
  }
}
