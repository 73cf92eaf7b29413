import type { Position } from '../../draft/spots.ts'
import type { Finding } from '../check.ts'

const within = (line: number, at: number, length: number): Position => ({
  line,
  column: at + 1,
  endLine: line,
  endColumn: at + 1 + length,
})

/** The word at an offset of a value. Quoting and escapes shift offsets, but the word's nth occurrence stays its nth. */
function wordAt(lines: string[], span: Position, value: string, offset: number): Position | undefined {
  const found = /[\w$]+/.exec(value.slice(offset, offset + 200))
  if (!found) return undefined
  const [word] = found
  let earlier = value.slice(0, offset + found.index).split(word).length - 1
  for (let line = span.line; line <= span.endLine; line++) {
    const text = lines[line - 1] ?? ''
    let at = text.indexOf(word, line === span.line ? span.column - 1 : 0)
    for (; at >= 0 && earlier > 0; earlier--) at = text.indexOf(word, at + word.length)
    if (at >= 0) return within(line, at, word.length)
  }
  return undefined
}

/** Narrows the span of a value to its key or to a place in its text, where the finding is about that. */
export function narrowed(
  lines: string[],
  span: Position,
  { path, offset, onKey }: Finding,
  workflow: unknown,
): Position {
  if (onKey) {
    const key = String(path.at(-1))
    const at = lines[span.line - 1]?.lastIndexOf(key, span.column - 1) ?? -1
    return at < 0 ? span : within(span.line, at, key.length)
  }
  const value = offset === undefined ? undefined : path.reduce((outer, key) => Object(outer)[key], workflow)
  return (typeof value === 'string' && wordAt(lines, span, value, offset ?? 0)) || span
}
