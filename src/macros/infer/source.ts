import { isRecord } from '../../core/values.ts'
import { perObject } from '../memo.ts'
import type { RecordedCall } from '../record/recordings.ts'
import { valueAt } from '../values/evaluate.ts'
import { basename, jsonEscape, lineForm, linesOf, stem, urlencode } from '../values/filters.ts'
import { partOf } from '../values/result.ts'
import type { Path } from '../values/syntax.ts'

const conversions = {
  basename,
  stem,
  urlencode,
  json_escape: jsonEscape,
  trim: (text: unknown) => String(text).trim(),
  lower: (text: unknown) => String(text).toLowerCase(),
  upper: (text: unknown) => String(text).toUpperCase(),
  number: Number,
  string: String,
}

export type Conversion = keyof typeof conversions

/** A place in an earlier result, or an input. */
export interface Source {
  /** Missing for an input. */
  call?: RecordedCall
  /** From a part of the result, such as `outputs`, or the input's name. */
  path: Path
  /** Where the value is part of a line of the text at `path`. */
  line?: { index: number; pattern: string }
  conversions: Conversion[]
}

/** An argument, or part of one, that is not a literal: one value of any type, or a string of several pieces. */
export class Link {
  readonly pieces: (string | Source)[]

  constructor(pieces: (string | Source)[]) {
    this.pieces = pieces
  }
}

/** Rebuilds arguments with each leaf, a link or a literal, put through `change`. */
function mapLeaves(value: unknown, change: (leaf: unknown, path: Path) => unknown, path: Path = []): unknown {
  if (value instanceof Link) return change(value, path)
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]))
  if (!isRecord(value)) return change(value, path)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]))
}

export function leavesOf(value: unknown): { leaf: unknown; path: Path }[] {
  const leaves: { leaf: unknown; path: Path }[] = []
  mapLeaves(value, (leaf, path) => leaves.push({ leaf, path }))
  return leaves
}

export const sourcesIn = (value: unknown): Source[] =>
  leavesOf(value).flatMap(({ leaf }) =>
    leaf instanceof Link ? leaf.pieces.filter((piece) => typeof piece !== 'string') : [],
  )

const partsOf = perObject((_: RecordedCall) => new Map<string, unknown>())

function remembered<T>(call: RecordedCall, key: string, workOut: () => T): T {
  const known = partsOf(call)
  if (!known.has(key)) known.set(key, workOut())
  return known.get(key) as T
}

export const valueIn = (call: RecordedCall, [part = '', ...rest]: Path): unknown =>
  valueAt(
    remembered(call, String(part), () => partOf(call.result ?? {}, String(part))),
    rest,
  )

export const linesIn = (call: RecordedCall, path: Path): string[] =>
  remembered(call, JSON.stringify(path), () => linesOf(String(valueIn(call, path))))

export const captured = (line: string, pattern: string): string | undefined => lineForm(pattern).exec(line)?.[1]

/** The lines that a pattern matches, by their index. */
export const matchingLines = (call: RecordedCall, path: Path, pattern: string): number[] =>
  remembered(call, JSON.stringify([path, pattern]), () => {
    const form = lineForm(pattern)
    return linesIn(call, path).flatMap((line, index) => (form.test(line) ? index : []))
  })

export const convert = (value: unknown, names: Conversion[]): unknown =>
  names.reduce((converted, name) => conversions[name](converted), value)

export function valueOfSource({ call, path, line, conversions }: Source, inputs: Record<string, unknown>): unknown {
  if (!call) return convert(valueAt(inputs, path), conversions)
  return convert(
    line ? captured(linesIn(call, path)[line.index] ?? '', line.pattern) : valueIn(call, path),
    conversions,
  )
}

/** What linked arguments come to, where `read` says what each source holds. */
export const replay = (args: unknown, read: (source: Source) => unknown): unknown =>
  mapLeaves(args, (leaf) => {
    if (!(leaf instanceof Link)) return leaf
    const values = leaf.pieces.map((piece) => (typeof piece === 'string' ? piece : read(piece)))
    return values.length === 1 ? values[0] : values.join('')
  })
