import { isDeepStrictEqual } from 'node:util'
import { clip } from '../../core/values.ts'
import { freeName } from '../names.ts'
import { markForm } from '../record/conceal.ts'
import type { RecordedCall } from '../record/recordings.ts'
import { jsonIn } from '../values/result.ts'
import { type Path, writePath } from '../values/syntax.ts'
import { type Fact, Facts, isEcho, placesOf, sourceOf } from './facts.ts'
import { type Given, givenBy } from './inputs.ts'
import { type Conversion, convert, Link, type Source, valueIn } from './source.ts'

export interface LinkedCall {
  call: RecordedCall
  args: unknown
  /** Links that may be coincidence, and matches too weak to link. */
  guesses: { path: Path; message: string }[]
}

/** A stretch of a string. With no source it is a literal that was typed before, and so came from no result. */
interface Span {
  start: number
  end: number
  source?: Source
  doubt?: string
}

/** Characters that the search for the pieces of one string may read. In a long one, only the longest are looked for. */
const searchBudget = 2e7
/** A text that shares more lines than this with earlier results was rewritten from them, which no macro can do. */
const maxPicks = 30

const lastName = (path: Path) => String(path.findLast((key) => typeof key === 'string') ?? '')

function namesAgree(a: Path, b: Path): boolean {
  const [one = '', other = ''] = [a, b].map((path) =>
    lastName(path)
      .toLowerCase()
      .replace(/[^a-z]/g, ''),
  )
  return one.length > 1 && other.length > 1 && (one.endsWith(other) || other.endsWith(one))
}

/** Unlikely to stand in two places by chance. */
const isDistinctive = (value: unknown) =>
  typeof value === 'object' || /^.{12}|^(?=.*[^A-Za-z]).{5}/s.test(String(value))

const chance = (value: unknown, input: string) =>
  `${value} was taken for the input ${input}, but may be there by coincidence.`

/** Where it was not the whole input as it was given, it takes more to be sure. */
function fromInput({ value, source }: Given, path: Path): Pick<Span, 'doubt'> & { source: Source } {
  const isWhole = source.path.length === 1 && source.conversions.length === 0
  const sure = isWhole ? String(value).length > 2 : isDistinctive(value) || namesAgree(source.path, path)
  return {
    source: { ...source, conversions: [...source.conversions] },
    doubt: sure ? undefined : chance(value, writePath(source.path)),
  }
}

/** What keeps another value from ending the JSON string, or the query's parameter, that this one stands in. */
function escapingIn(text: string): (start: number) => Conversion | undefined {
  if (/^\s*[[{]/.test(text) && jsonIn(text)) return () => 'json_escape'
  const query = /^https?:\/\/[^\s?]*\?[^\s=]*=(?=\S*$)/.exec(text)?.[0].length ?? text.length
  return (start) => (start >= query ? 'urlencode' : undefined)
}

/** Turns each argument that came from an input or an earlier result into a link to it. */
export class Linker {
  readonly inputs: Record<string, unknown>
  readonly #given: Given[]
  readonly #facts = new Facts()
  readonly #typed = new Set<string>()
  /** The result that an argument of a tool came from last time, which a loop would go on using. */
  readonly #habits = new Map<string, RecordedCall>()
  readonly #firstUses = new Map<string, string>()
  readonly #literal: Set<string>

  /** `literal` names the arguments, as `n path`, that a second recording has shown to come from no result. */
  constructor(inputs: Record<string, unknown>, literal = new Set<string>()) {
    this.inputs = { ...inputs }
    this.#given = givenBy(inputs)
    this.#literal = literal
  }

  link(call: RecordedCall): LinkedCall {
    const linked: LinkedCall = { call, args: undefined, guesses: [] }
    linked.args = this.#value(call.args, [], linked)
    this.#facts.add(call)
    return linked
  }

  #value(value: unknown, path: Path, linked: LinkedCall): unknown {
    const inputs = Object.keys(this.inputs).filter((name) => isDeepStrictEqual(this.inputs[name], value))
    const input =
      inputs.find((name) => name === lastName(path)) ?? inputs.find((name) => namesAgree([name], path)) ?? inputs[0]
    if (input !== undefined && path.length > 0) {
      const first = this.#firstUses.get(input) ?? lastName(path)
      this.#firstUses.set(input, first)
      if (first !== lastName(path) && /^(?:.{1,2}|true|false)$/.test(String(value)))
        linked.guesses.push({ path, message: chance(value, input) })
      return new Link([{ path: [input], conversions: [] }])
    }
    if (value === null || typeof value === 'boolean') return value

    const part = path.length > 0 && this.#given.find((given) => isDeepStrictEqual(given.value, value))
    if (part) {
      const found = fromInput(part, path)
      return this.#accept([{ start: 0, end: 0, ...found }], [found.source], path, linked)
    }
    const whole = path.length > 0 ? this.#find(value, path, linked, true) : undefined
    if (whole?.source) {
      const [from, to] = [typeof whole.value, typeof value]
      if (from !== to) whole.source.conversions.push(to === 'number' ? 'number' : 'string')
      return this.#accept([{ start: 0, end: 0, ...whole }], [whole.source], path, linked)
    }
    if (Array.isArray(value)) return value.map((item, index) => this.#value(item, [...path, index], linked))
    if (typeof value === 'object') {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.#value(item, [...path, key], linked)]),
      )
    }
    if (typeof value === 'string') return this.#text(value, path, linked)
    return whole ? this.#accept([{ start: 0, end: 0, ...whole }], [], path, linked, value) : value
  }

  #accept(spans: Span[], pieces: (string | Source)[], path: Path, linked: LinkedCall, literal?: unknown): unknown {
    for (const { source, doubt } of spans) {
      if (doubt) linked.guesses.push({ path, message: doubt })
      if (source?.call) this.#habits.set(this.#habitOf(linked, path), source.call)
    }
    return pieces.some((piece) => typeof piece !== 'string') ? new Link(pieces) : literal
  }

  #habitOf({ call }: LinkedCall, path: Path): string {
    return `${call.tool} ${path.filter((key) => typeof key === 'string')}`
  }

  /** The likeliest place in the earlier results that this value came from. */
  #find(value: unknown, path: Path, linked: LinkedCall, whole: boolean) {
    if (this.#literal.has(`${linked.call.n} ${writePath(path)}`)) return undefined
    const equal = this.#facts.equalTo(value).slice(-200)
    const original = equal.filter((fact) => !isEcho(fact))
    // A list that a tool hands back may be what a loop goes over.
    const candidates =
      original.length > 0 ? original : equal.filter((fact) => whole && fact.path.some(Number.isInteger))
    if (this.#typed.has(String(value)) && !candidates.some((fact) => fact.rank === 1)) return undefined
    const habit = this.#habits.get(this.#habitOf(linked, path))
    const isListed = (fact: Fact) => fact.line !== undefined || fact.path.some(Number.isInteger)
    const cost = (fact: Fact) =>
      fact.rank - (namesAgree(fact.path, path) ? 0.4 : 0) - (fact.call === habit && isListed(fact) ? 3 : 0)
    const [best] = candidates.sort((a, b) => cost(a) - cost(b) || b.call.n - a.call.n)
    if (!best) return undefined

    const text = String(value)
    const named = namesAgree(best.path, path)
    const rivals = candidates.filter(
      (fact) => fact !== best && fact.rank === 1 && cost(fact) === cost(best) && fact.path[0] === best.path[0],
    )
    const place = `call ${best.call.n}'s ${best.line ? `line ${best.line.index + 1}` : writePath(best.path)}`
    const inLongResult = String(valueIn(best.call, ['text'])).length > 300
    const common =
      /^[01]$/.test(text) || (text.length < 3 && inLongResult) || (!whole && /^[a-z]+$/.test(text) && rivals.length > 0)
    if (common && !named) {
      return {
        value: best.value,
        doubt: `${clip(value, 40)} is also ${place}, but too common to tell: it stays as it is.`,
      }
    }
    const sure = isDistinctive(value) ? rivals.length === 0 : named && text.length > 2
    const why = isDistinctive(value) ? 'it stands elsewhere too' : 'so short a value may match by coincidence'
    const doubt = sure ? undefined : `${clip(value, 40)} was taken from ${place}, but ${why}.`
    return { value: best.value, source: sourceOf(best), doubt }
  }

  /** Covers a string with the longest known values that it holds. */
  #text(text: string, path: Path, linked: LinkedCall): unknown {
    const ofInputs = this.#given.flatMap((given) =>
      typeof given.value === 'object' ? [] : { value: String(given.value), given },
    )
    const longestFirst = (a: string, b: string) => b.length - a.length
    const known = this.#facts
      .within(text)
      .sort(longestFirst)
      .slice(0, Math.max(50, searchBudget / text.length))
    const ofResults = [...this.#typed, ...known].flatMap((value) =>
      text.includes(value) ? { value, given: undefined } : [],
    )
    let spans: Span[] = []
    const taken = new Uint8Array(text.length)
    const take = (span: Span) => {
      spans.push(span)
      taken.fill(1, span.start, span.end)
    }
    for (const { value, given } of [...ofInputs, ...ofResults].sort((a, b) => longestFirst(a.value, b.value))) {
      let found: Omit<Span, 'start' | 'end'> | undefined
      for (const start of placesOf(value, text)) {
        const end = start + value.length
        if (taken.subarray(start, end).includes(1)) continue
        if (given) {
          const { source, doubt } = fromInput(given, path)
          if (value === text) source.conversions.push('string')
          take({ start, end, source, doubt })
        } else {
          found ??= this.#typed.has(value) ? {} : this.#find(value, path, linked, false)
          if (found) take({ start, end, ...found })
        }
      }
    }
    if (spans.filter(({ source }) => source?.line).length > maxPicks) {
      for (const { start, end } of spans.filter(({ source }) => source?.line)) taken.fill(0, start, end)
      spans = spans.filter(({ source }) => !source?.line)
      linked.guesses.push({ path, message: 'It seems rewritten from an earlier result, and stays as it was recorded.' })
    }
    for (const { 0: mark, index } of text.matchAll(markForm)) {
      if (!taken[index]) take({ start: index, end: index + mark.length, source: this.#secretInput(mark, path) })
    }

    const pieces: (string | Source)[] = []
    const escapingAt = escapingIn(text)
    let done = 0
    for (const { start, end, source } of spans.sort((a, b) => a.start - b.start)) {
      if (!source) continue
      const [escaping, value] = [escapingAt(start), text.slice(start, end)]
      const escapes = escaping && !source.conversions.includes(escaping) && convert(value, [escaping]) === value
      pieces.push(
        text.slice(done, start),
        escapes ? { ...source, conversions: [...source.conversions, escaping] } : source,
      )
      done = end
    }
    if (done === 0 && text.length > 3 && text.length < 300) this.#typed.add(text)
    return this.#accept(
      spans,
      [...pieces, text.slice(done)].filter((piece) => piece !== ''),
      path,
      linked,
      text,
    )
  }

  /** A secret that no result gave is asked of the caller. */
  #secretInput(mark: string, path: Path): Source {
    const known = Object.keys(this.inputs).find((name) => this.inputs[name] === mark)
    const name =
      known ?? freeName(/token|key|secret|pass|auth/i.test(lastName(path)) ? lastName(path) : 'secret', this.inputs)
    this.inputs[name] = mark
    return { path: [name], conversions: [] }
  }
}

export const nameFor = (path: Path, taken: object): string => freeName(lastName(path), taken)
