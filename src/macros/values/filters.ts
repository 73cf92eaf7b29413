import { FlowjigError } from '../../core/errors.ts'

const quote = (text: string) => text.replace(/[$()*+.?[\\\]^{|}/]/g, '\\$&')

/** A line pattern as a regular expression: `*` is any text, braces mark the part to keep, and `\` escapes. */
export const lineForm = (pattern: string): RegExp => {
  const parts = { '*': '.*?', '{': '(', '}': ')' }
  const source = pattern.replace(/\\?./gs, (part) => parts[part as keyof typeof parts] ?? quote(part.slice(-1)))
  return new RegExp(`^${source}$`)
}

export const escapePattern = (text: string): string => text.replace(/[*{}\\]/g, '\\$&')

export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/)
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines
}

export function pickAll(text: unknown, pattern: string): string[] {
  const form = lineForm(pattern)
  return linesOf(String(text)).flatMap((line) => {
    const match = form.exec(line)
    return match ? [match[1] ?? line] : []
  })
}

function pick(text: unknown, pattern: string, index = 0): string {
  const picked = pickAll(text, pattern)
  const found = picked.at(index)
  if (found !== undefined) return found
  const lines = picked.length > 0 ? `Only ${picked.length} lines match` : 'No line matches'
  throw new FlowjigError('failed', `${lines} "${pattern}".`)
}

function number(text: unknown): number {
  if (String(text).trim() !== '' && Number.isFinite(Number(text))) return Number(text)
  throw new FlowjigError('failed', `"${String(text).slice(0, 40)}" is not a number.`)
}

export const basename = (path: unknown): string => String(path).split(/[\\/]/).at(-1) ?? ''

export const stem = (path: unknown): string => basename(path).replace(/(?<=.)\.[^.]*$/, '')

export const urlencode = (text: unknown): string => encodeURIComponent(String(text))

export const jsonEscape = (text: unknown): string => JSON.stringify(String(text)).slice(1, -1)

/** What Flowjig adds to Jinja. */
export const filters = new Map<string, (value: unknown, ...args: never[]) => unknown>([
  ['pick', pick],
  ['pick_all', pickAll],
  ['number', number],
  ['basename', basename],
  ['stem', stem],
  ['from_json', (text) => JSON.parse(String(text))],
  ['urlencode', urlencode],
  ['json_escape', jsonEscape],
])
