import { isDeepStrictEqual } from 'node:util'
import { GuardError } from '../../core/errors.ts'
import { markForm } from '../record/conceal.ts'
import { valueAt } from '../values/evaluate.ts'
import { type Path, writePath } from '../values/syntax.ts'
import { occursIn } from './facts.ts'
import { extensionOf } from './lines.ts'
import { type LinkedCall, nameFor } from './link.ts'
import type { Loop } from './loops.ts'
import { Link, leavesOf, sourcesIn, valueOfSource } from './source.ts'

type Chain = (LinkedCall | Loop)[]

/** One call for each step: of a loop, the iteration that stands for all. */
const stepsOf = (chain: Chain) => chain.flatMap((item) => ('rounds' in item ? (item.rounds[item.model] ?? []) : item))

/** Without the separator that joins it to a linked piece. */
const bare = (text: string) => text.replace(/[\\/\s]+$/, '')

const literalsOf = (leaf: unknown): unknown[] =>
  leaf instanceof Link ? leaf.pieces.flatMap((piece) => (typeof piece === 'string' ? bare(piece) : [])) : [leaf]

const shapeOf = (leaf: unknown) =>
  leaf instanceof Link ? leaf.pieces.map((piece) => (typeof piece === 'string' ? '' : piece.path[0])).join() : 'literal'

function differences(one: LinkedCall, other: LinkedCall, literal: Set<string>) {
  const pairs: { path: Path; a: unknown; b: unknown }[] = []
  const compare = (a: unknown, b: unknown, path: Path) => {
    const isLeaf = (value: unknown) => value instanceof Link || typeof value !== 'object' || value === null
    const recorded = { path, a: valueAt(one.call.args, path), b: valueAt(other.call.args, path) }
    if (!isLeaf(a) && !isLeaf(b)) {
      const keys = Object.keys(a as object).map((key) => (Array.isArray(a) ? +key : key))
      const alike = path.length === 0 || isDeepStrictEqual(Object.keys(a as object), Object.keys(b as object))
      if (!alike) pairs.push(recorded)
      else for (const key of keys) compare(valueAt(a, [key]), valueAt(b, [key]), [...path, key])
    } else if (shapeOf(a) === shapeOf(b)) {
      pairs.push(...literalsOf(a).map((each, at) => ({ path, a: each, b: literalsOf(b)[at] })))
    } else {
      // A link that holds in one recording only was a coincidence.
      literal.add(`${one.call.n} ${writePath(path)}`)
      pairs.push(recorded)
    }
  }
  compare(one.args, other.args, [])
  return pairs.filter(({ a, b }) => b !== undefined && !isDeepStrictEqual(a, b) && !String(a).match(markForm))
}

/**
 * What two recordings of one chain show: its inputs, the arguments that come from no result, and the calls that take
 * a name whatever its extension.
 */
export function whatVaries(first: Chain, second: Chain, given: Record<string, unknown>) {
  const [ones, others] = [stepsOf(first), stepsOf(second)]
  const toolsOf = (calls: LinkedCall[]) => calls.map(({ call }) => call.tool).join(', ')
  if (toolsOf(ones) !== toolsOf(others)) {
    throw new GuardError(`The two recordings are not of one chain:\n${toolsOf(ones)}\n${toolsOf(others)}`)
  }
  const literal = new Set<string>()
  const pairs = ones.flatMap((one, at) => differences(one, others[at] as LinkedCall, literal))
  const inputs = { ...given }
  const changes: [string, string][] = []
  // The shortest first, for a longer value may differ only in holding one of those.
  for (const { path, a, b } of pairs.sort((x, y) => String(x.a).length - String(y.a).length)) {
    const changed = typeof a === 'string' && changes.reduceRight((text, [from, to]) => text.replaceAll(from, to), a)
    if (changed === b) continue
    const known = Object.values(inputs).some((value) => isDeepStrictEqual(value, a))
    const twin = changes.some(([from, to]) => from === String(a) && to === String(b))
    if (!twin && (!known || changes.some(([from]) => from === String(a)))) inputs[nameFor(path, inputs)] = a
    if (typeof a !== 'object') changes.push([String(a), String(b)])
  }
  const kinds = (call?: LinkedCall) =>
    sourcesIn(call?.args).flatMap((source) => (source.line ? `${extensionOf(String(valueOfSource(source, {})))}` : []))
  const anyKind = new Set(
    ones.filter((one, at) => !isDeepStrictEqual(kinds(one), kinds(others[at]))).map(({ call }) => call),
  )
  return { inputs, literal, anyKind }
}

/** The literals that a caller would most likely want to change, the most used first. */
export function likelyInputs(chain: Chain, taken: Record<string, unknown>) {
  const uses = stepsOf(chain).flatMap(({ args }) =>
    leavesOf(args).flatMap(({ leaf, path }) =>
      literalsOf(leaf).flatMap((value) => {
        const isValue = typeof value === 'string' && /^.{0,200}$/.test(value) && /[\p{L}\p{N}]/u.test(value)
        const isGlue = leaf instanceof Link && !/^(?:[A-Za-z]:|https?:)?[\\/].*[\\/]/.test(String(value))
        return (isValue || typeof value === 'number') && !isGlue ? { value, path } : []
      }),
    ),
  )
  const distinct = uses.filter((use, at) => uses.findIndex(({ value }) => value === use.value) === at).slice(0, 200)
  const holds = (outer: unknown, inner: unknown) =>
    outer === inner || (typeof inner === 'string' && inner.length > 2 && occursIn(inner, String(outer)))
  const names = { ...taken }
  return distinct
    .filter(({ value }) => !distinct.some((other) => other.value !== value && holds(value, other.value)))
    .map((use) => ({ ...use, uses: uses.filter(({ value }) => holds(value, use.value)).length }))
    .sort((a, b) => b.uses - a.uses)
    .slice(0, 6)
    .map(({ value, path, uses }) => {
      const name = nameFor(path, names)
      names[name] = value
      return { name, value, uses }
    })
}
