import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../core/values.ts'
import type { RecordedCall } from '../record/recordings.ts'
import { valueAt } from '../values/evaluate.ts'
import { type Path, writeLiteral, writePath } from '../values/syntax.ts'
import { extensionOf, narrowed } from './lines.ts'
import type { LinkedCall } from './link.ts'
import { captured, linesIn, matchingLines, replay, type Source, sourcesIn, valueIn, valueOfSource } from './source.ts'

/** An array in an input or a result, or the lines of a result's text that a pattern matches. */
export interface List {
  call?: RecordedCall
  path: Path
  pattern?: string
}

export interface Selection {
  list: List
  /** JSONPath that keeps only some of an array. */
  filter?: string
  doubt?: string
}

export interface Loop extends Selection {
  /** The calls of each iteration. */
  rounds: LinkedCall[][]
  /** The iteration whose links stand for all, and its element. */
  model: number
  element: number
}

const maxBody = 12

/** Which element of the list a source reads, if any. */
export function elementOf({ call, path, line }: Source, list: List): number | undefined {
  if (call !== list.call || !list.path.every((key, at) => path[at] === key)) return undefined
  const index = list.pattern === undefined ? path[list.path.length] : line?.index
  return typeof index === 'number' ? index : undefined
}

export const listsOf = ({ call, path, line }: Source): List[] => [
  ...path.flatMap((key, at) => (typeof key === 'number' ? { call, path: path.slice(0, at) } : [])),
  ...(line ? [{ call, path, pattern: line.pattern }] : []),
]

export const itemsOf = ({ call, path }: List, inputs: Record<string, unknown>) =>
  (call ? valueIn(call, path) : valueAt(inputs, path)) as unknown[]

/** The same source in another element of the list. */
export function moved(source: Source, list: List, index: number): Source {
  if (elementOf(source, list) === undefined) return source
  if (list.pattern !== undefined && source.line) return { ...source, line: { ...source.line, index } }
  return { ...source, path: source.path.with(list.path.length, index) }
}

const sameSet = (a: number[], b: number[]) => a.length === b.length && new Set([...a, ...b]).size === a.length

/** What tells the elements that were used from the rest, if anything does. */
export function selectionOf(list: List, used: number[], inputs: Record<string, unknown>): Selection | undefined {
  const { call, path, pattern } = list
  if (new Set(used).size < used.length) return undefined
  if (call && pattern !== undefined) {
    const extension = extensionOf(captured(linesIn(call, path)[used[0] ?? 0] ?? '', pattern) ?? '')
    const patterns = extension ? [pattern, narrowed(pattern, extension)] : [pattern]
    const fitting = patterns.find((each) => sameSet(matchingLines(call, path, each), used))
    const doubt = fitting === pattern ? undefined : `Only the ${extension} names were used, so the rest are left out.`
    return fitting === undefined ? undefined : { list: { ...list, pattern: fitting }, doubt }
  }
  const items = itemsOf(list, inputs)
  if (items.length === used.length) return { list }
  const first = items[used[0] ?? 0]
  for (const [key, value] of Object.entries(isRecord(first) ? first : {})) {
    const same = items.flatMap((item, index) => (isRecord(item) && item[key] === value ? index : []))
    if (typeof value === 'object' || !sameSet(same, used)) continue
    const test = `@${writePath(['_', key]).slice(1)} == ${typeof value === 'string' ? writeLiteral(value) : value}`
    return {
      list,
      filter: `[?${test}]`,
      doubt: `Only the elements whose ${key} is ${value} were used, so the rest are left out.`,
    }
  }
  if (!used.every((index, at) => index === at)) return undefined
  return {
    list,
    filter: `[:${used.length}]`,
    doubt: `Only the first ${used.length} elements were used, so the rest are left out.`,
  }
}

/** Where a recorded call went once it became part of a loop. */
export type Rounds = Map<RecordedCall, { loop: Loop; round: number; offset: number }>

interface Search {
  calls: LinkedCall[]
  inputs: Record<string, unknown>
  rounds: Rounds
}

/** A list that is named as an input is meant as a list, even where it has one element. */
const isLone = (list: List, inputs: Search['inputs']) => !list.call && itemsOf(list, inputs).length === 1

/** Tries one iteration's links on every other: a loop is what would have made the very same calls. */
function loopAt(
  start: number,
  size: number,
  model: number,
  list: List,
  { calls, inputs, rounds }: Search,
): Loop | undefined {
  const roundAt = (round: number) => calls.slice(start + round * size, start + (round + 1) * size)
  const elementsIn = (body: LinkedCall[]) =>
    body.flatMap(({ args }) => sourcesIn(args).flatMap((source) => elementOf(source, list) ?? []))
  const body = roundAt(model)
  const [element = 0] = elementsIn(body)

  const fits = (round: number, index: number) => {
    const made = roundAt(round)
    const read = (source: Source) => {
      const earlier = source.call && rounds.get(source.call)
      const inStep = earlier?.round === model ? earlier.loop.rounds[round]?.[earlier.offset] : undefined
      const call = (made[body.findIndex((each) => each.call === source.call)] ?? inStep)?.call
      if (call) return valueOfSource({ ...source, call }, inputs)
      return valueOfSource(elementOf(source, list) === element ? moved(source, list, index) : source, inputs)
    }
    return body.every(
      ({ call, args }, at) =>
        made[at]?.call.tool === call.tool && isDeepStrictEqual(replay(args, read), made[at].call.args),
    )
  }

  const used = new Set<number>()
  for (let last = -1; ; ) {
    const round = used.size
    const index = [last + 1, ...elementsIn(roundAt(round))].find((each) => !used.has(each) && fits(round, each))
    if (index === undefined) break
    used.add(index)
    last = index
  }
  const selection =
    used.size > 1 || (used.size === 1 && isLone(list, inputs)) ? selectionOf(list, [...used], inputs) : undefined
  return selection && { ...selection, rounds: [...used].map((_, round) => roundAt(round)), model, element }
}

function findLoop(start: number, search: Search): Loop | undefined {
  const { calls } = search
  const first = calls[start] as LinkedCall
  for (let size = 1; size <= maxBody; size++) {
    if (calls[start + size]?.call.tool !== first.call.tool) continue
    // The first iteration's links may hold a coincidence that the second's do not.
    for (const model of [0, 1]) {
      const body = calls.slice(start + model * size, start + (model + 1) * size)
      const lists = body.flatMap(({ args }) => sourcesIn(args).flatMap(listsOf))
      const earlier = lists.filter((list) => (list.call?.n ?? 0) < first.call.n && !isLone(list, search.inputs))
      for (const list of earlier.slice(0, 8)) {
        const loop = loopAt(start, size, model, list, search)
        if (loop) return loop
      }
    }
  }
  return loneRound(start, search)
}

/** The calls from here to the last that reads the only element of an input. */
function loneRound(start: number, search: Search): Loop | undefined {
  const { calls, inputs } = search
  const list = sourcesIn(calls[start]?.args)
    .flatMap(listsOf)
    .find((each) => isLone(each, inputs))
  if (!list) return undefined
  const reads = ({ args }: LinkedCall) => sourcesIn(args).some((source) => elementOf(source, list) === 0)
  return loopAt(start, calls.slice(start, start + maxBody).findLastIndex(reads) + 1, 0, list, search)
}

/** The calls in their order, with each stretch that went over a list folded into a loop. */
export function foldLoops(calls: LinkedCall[], inputs: Record<string, unknown>) {
  const rounds: Rounds = new Map()
  const folded: (LinkedCall | Loop)[] = []
  for (let at = 0; at < calls.length; ) {
    const loop = findLoop(at, { calls, inputs, rounds })
    folded.push(loop ?? (calls[at] as LinkedCall))
    loop?.rounds.forEach((body, round) => {
      for (const [offset, { call }] of body.entries()) rounds.set(call, { loop, round, offset })
    })
    at += loop?.rounds.flat().length ?? 1
  }
  return { folded, rounds }
}
