import { escapePattern } from '../values/filters.ts'
import { captured } from './source.ts'

/** A stretch of a line that may be a value of its own. A lower rank is likelier to be one. */
export interface Field {
  start: number
  end: number
  rank: number
}

/** What goes before a value: `[FILE] `, `- `, `1. `, `size: `, `id=`. */
const label = /^\s*(?:\[[^\]]{1,20}\]\s+|[-*•]\s+|\d{1,4}[.)]\s+|[\p{L}\p{N}_ -]{1,40}(?:[:：]\s+|=))/u
const quoted = /"([^"]+)"|'([^']+)'|`([^`]+)`|\(([^()]+)\)/dg
const word = /[^\s,;"'`()<>[\]{}|=]+/g

export function fieldsOf(line: string): Field[] {
  const end = line.trimEnd().length
  const fields: Field[] = [{ start: line.length - line.trimStart().length, end, rank: 2 }]
  if (line.length > 500) return fields
  const labelled = label.exec(line)?.[0].length
  if (labelled) {
    // In a table, a run of spaces ends the column.
    const column = line.slice(labelled, end).search(/ {2}|\t/)
    fields.push({ start: labelled, end, rank: 2 })
    if (column > 0) fields.push({ start: labelled, end: labelled + column, rank: 2 })
  }
  for (const { indices = [] } of line.matchAll(quoted)) {
    const [start = 0, end = 0] = indices.slice(1).find(Boolean) ?? []
    fields.push({ start, end, rank: 3 })
  }
  for (const { 0: text, index } of line.matchAll(word)) {
    const [, before = '', value = ''] = /^([#$]?)(.*?)[.:!?%]*$/.exec(text) ?? []
    // A plain word of a sentence is no value.
    if (/[\d_./\\@]|-.*-/.test(value))
      fields.push({ start: index + before.length, end: index + before.length + value.length, rank: 3 })
  }
  for (const { 0: mark, index } of line.matchAll(/\[secret:\w{4}\]/g))
    fields.push({ start: index, end: index + mark.length, rank: 3 })
  return fields.filter((field) => field.end > field.start)
}

/** Text around a value, with a `*` for what will differ next time: numbers, and what the call was given. */
function loosened(text: string, given: string[]): string {
  const marked = given.reduce((rest, value) => rest.replaceAll(value, '\0'), text)
  return escapePattern(marked)
    .replace(/[^\s:=#("'[]*[\d\0][^\s:=,)"'\]]*/g, '*')
    .replace(/ {2,}|\t/g, (space) => `${space[0]}*`)
    .replace(/(?<!\\)\*{2,}/g, '*')
}

/** The most general pattern that still takes this field out of this line. */
export function patternFor(line: string, { start, end }: Field, given: string[]): string {
  const [before, value, after] = [line.slice(0, start), line.slice(start, end), line.slice(end)]
  const loose = loosened(before, given)
  // A line that is a path is told by its separator from one such as "No matches found".
  const separator = before === '' && after === '' ? /[\\/]/.exec(value)?.[0] : undefined
  const hole = separator && !/\s/.test(line.split(separator)[0] ?? '') ? `{*${escapePattern(separator)}*}` : '{*}'
  const edge = /^[^\p{L}\p{N}]{1,2}/u.exec(after)?.[0] ?? ''
  const suffixes = /[\p{L}\p{N}]/u.test(after)
    ? [`${escapePattern(edge)}*`, loosened(after, given)]
    : [escapePattern(after)]
  const patterns = suffixes.map((suffix) => loose + hole + suffix)
  const exact = `${escapePattern(before)}{*}${escapePattern(after)}`
  return patterns.find((pattern) => captured(line, pattern) === value) ?? exact
}

export const extensionOf = (name: string): string | undefined => /(?<=[^\\/.])\.[A-Za-z]\w{0,7}$/.exec(name)?.[0]

/** The same pattern for names with one extension only. */
export const narrowed = (pattern: string, extension: string): string => pattern.replace(/(?<!\\)\}/, `${extension}}`)
