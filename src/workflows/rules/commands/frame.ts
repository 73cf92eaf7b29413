import { findSecrets } from '../../../platform/secrets.ts'
import type { Position } from '../../draft/spots.ts'

const width = 100

/** Stars of the same length, so that the marks below the line stay in place. */
const masked = (text: string) =>
  findSecrets(text).reduce(
    (all, { start, end }) => all.slice(0, start) + '*'.repeat(end - start) + all.slice(end),
    text,
  )

/** The line at a position, with marks under the place. Of a long line it shows the part around that. */
export function frameOf(lines: string[], { line, column, endLine, endColumn }: Position): string {
  const whole = lines[line - 1] ?? ''
  const from = column > width * 0.7 ? column - 1 - width * 0.3 : whole.search(/\S|$/)
  // A secret may begin before the part that is shown, or end after it.
  const margin = Math.min(from, 2000)
  const shown = masked(whole.slice(from - margin, from + 2000)).slice(margin, margin + width)
  const start = Math.max(0, column - 1 - from)
  const end = Math.min(shown.length, endLine === line ? endColumn - 1 - from : width)
  const marks = ' '.repeat(start) + '^'.repeat(Math.max(1, end - start))
  return `${line} | ${shown.replace(/\p{Cc}/gu, ' ').trimEnd()}\n${' '.repeat(String(line).length)} | ${marks}`
}
