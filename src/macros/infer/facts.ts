import { isRecord } from '../../core/values.ts'
import { perObject } from '../memo.ts'
import type { RecordedCall } from '../record/recordings.ts'
import type { Path } from '../values/syntax.ts'
import { type Field, fieldsOf, patternFor } from './lines.ts'
import { type Conversion, convert, leavesOf, linesIn, type Source, valueIn } from './source.ts'

/** A value that a result holds, and that a later argument may have come from. */
export interface Fact {
  call: RecordedCall
  path: Path
  value: unknown
  /** 1 for a whole value, and higher the more it takes to cut it out. */
  rank: number
  line?: Field & { index: number }
  conversion?: Conversion
}

/** Bounds the work on a huge result. What lies past it is still found as part of the whole. */
const maxFacts = 200_000

const wordCharacter = /[A-Za-z0-9À-ÿ]/
const tokens = /[A-Za-z0-9]+|[^\0-\x7f]/g

/** Where a value stands in a text without being part of a longer word or number. */
export function* placesOf(value: string, text: string): Generator<number> {
  const joins = (a = '', b = '') => wordCharacter.test(a) && wordCharacter.test(b)
  for (let at = text.indexOf(value); at >= 0 && value; at = text.indexOf(value, at + 1)) {
    const end = at + value.length
    const inNumber =
      /^[\d.]+$/.test(value) &&
      (/\d[.,:-]$/.test(text.slice(Math.max(0, at - 2), at)) || /^[.,:-]\d/.test(text.slice(end, end + 2)))
    if (!joins(text[at - 1], value[0]) && !joins(value.at(-1), text[end]) && !inNumber) yield at
  }
}

export const occursIn = (value: string, text: string): boolean => !placesOf(value, text).next().done

const sortedKeys = (_: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value

/** Equal for equal values. A number and its digits as text are equal too. */
const keyFor = (value: unknown): string =>
  typeof value === 'object' ? `\0${JSON.stringify(value, sortedKeys)}` : String(value)

function* linesFacts(call: RecordedCall, path: Path): Generator<Fact> {
  for (const [index, line] of linesIn(call, path).entries()) {
    for (const field of fieldsOf(line)) {
      yield { call, path, value: line.slice(field.start, field.end), rank: field.rank, line: { ...field, index } }
    }
  }
}

function* nodeFacts(call: RecordedCall, path: Path, value: unknown, text: string): Generator<Fact> {
  if (value === null || value === '' || typeof value === 'boolean' || path.length > 12) return
  if (typeof value !== 'object' || Object.keys(value).length > 0) yield { call, path, value, rank: 1 }
  if (typeof value === 'object') {
    for (const [key, item] of Object.entries(value))
      yield* nodeFacts(call, [...path, Array.isArray(value) ? +key : key], item, text)
  } else if (typeof value === 'string' && value !== text && /\s/.test(value) && !path.some(Number.isInteger)) {
    yield* linesFacts(call, path)
  }
}

function* plainFacts(call: RecordedCall): Generator<Fact> {
  const [text, json, outputs] = ['text', 'json', 'outputs'].map((part) => valueIn(call, [part]))
  const isJson = typeof json === 'object' && json !== null
  if (text) yield { call, path: ['text'], value: text, rank: 1 }
  if (text && !isJson) yield* linesFacts(call, ['text'])
  if (outputs !== text) yield* nodeFacts(call, ['outputs'], outputs, String(text))
  if (
    isJson &&
    keyFor(json) !== keyFor(outputs) &&
    !Object.values(outputs ?? {}).some((part) => keyFor(part) === keyFor(json))
  ) {
    yield* nodeFacts(call, ['json'], json, String(text))
  }
  for (const [index, block] of (call.result?.content ?? []).entries()) {
    if (block.type !== 'text') yield* nodeFacts(call, ['content', index], { ...block, type: null }, '')
  }
}

/** A path, or a file's name. */
export const isName = (text: string): boolean =>
  text.length < 500 && !text.includes('\n') && /[\\/]|\.[A-Za-z]\w{0,7}$/.test(text)

function* factsOf(call: RecordedCall): Generator<Fact> {
  for (const fact of plainFacts(call)) {
    yield fact
    if (typeof fact.value !== 'string') continue
    const named = isName(fact.value)
    let last = fact.value
    for (const conversion of named ? (['basename', 'stem'] as const) : (['trim'] as const)) {
      const value = String(convert(fact.value, [conversion]))
      if (value && value !== last) yield { ...fact, value, conversion, rank: fact.rank + (named ? 2 : 0.5) }
      last = value
    }
  }
}

const givenTo = perObject((call: RecordedCall) => leavesOf(call.args).map(({ leaf }) => String(leaf)))

/** A result that only repeats what its call was given is not where that value came from. */
export function isEcho({ call, value }: Fact): boolean {
  // All that a read gave is news, even where it is also a word of the path that was read.
  if (call.readOnly && value === valueIn(call, ['text'])) return givenTo(call).includes(String(value))
  return typeof value !== 'object' && givenTo(call).some((given) => occursIn(String(value), given))
}

export function sourceOf({ call, path, line, conversion }: Fact): Source {
  const conversions = conversion ? [conversion] : []
  if (!line) return { call, path, conversions }
  const text = linesIn(call, path)[line.index] ?? ''
  const given = givenTo(call).filter((value) => value.length > 2 && occursIn(value, text))
  return { call, path, conversions, line: { index: line.index, pattern: patternFor(text, line, given) } }
}

/** All that the results so far hold, found by value or by a word of a longer text. */
export class Facts {
  readonly #byValue = new Map<string, Fact[]>()
  readonly #byWord = new Map<string, string[]>()

  add(call: RecordedCall): void {
    let count = 0
    for (const fact of factsOf(call)) {
      if (++count > maxFacts) return
      const key = keyFor(fact.value)
      const same = this.#byValue.get(key)
      if (same) same.push(fact)
      else {
        this.#byValue.set(key, [fact])
        if (typeof fact.value !== 'object') this.#index(key)
      }
    }
  }

  equalTo(value: unknown): Fact[] {
    return this.#byValue.get(keyFor(value)) ?? []
  }

  /** The known values that may stand inside this text. */
  within(text: string): string[] {
    return [...new Set(text.match(tokens))].flatMap((word) => this.#byWord.get(word) ?? [])
  }

  /** Under its rarest word, so that the paths of one folder do not all share a list. */
  #index(value: string): void {
    const size = (word: string) => this.#byWord.get(word)?.length ?? 0
    const words = value.slice(0, 400).match(tokens) ?? []
    const [rarest] = (value.length > 400 ? words.slice(0, -1) : [...words]).sort((a, b) => size(a) - size(b))
    if (!rarest) return
    const values = this.#byWord.get(rarest) ?? []
    this.#byWord.set(rarest, values)
    values.push(value)
  }
}
