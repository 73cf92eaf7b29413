import { type AnyNode, type Options, Parser } from 'acorn'
import { messageOf } from '../../core/errors.ts'
import { parseChain } from './chain.ts'

/** One piece of JavaScript in a parameter: what stands between `{{` and `}}`, or all of a Code node's text. */
export interface Snippet {
  /** Where its text starts and ends in the parameter's value. */
  start: number
  end: number
  /** Missing where it does not parse. */
  tree?: AnyNode
  error?: { message: string; at: number }
  /** Turns a position in `tree` into one in the parameter's value. */
  at(position: number): number
}

export type ScriptKind = 'expression' | 'code'

/** The parameters that hold a node's JavaScript. */
export const codeParameters = new Set(['jsCode', 'functionCode'])

export const isExpression = (value: unknown): value is `=${string}` =>
  typeof value === 'string' && value.startsWith('=')

/** The next pair of braces that no backslash escapes, or -1. */
function find(braces: string, text: string, from: number): number {
  for (let at = text.indexOf(braces, from); at >= 0; at = text.indexOf(braces, at + 2)) {
    let backslashes = 0
    while (at - backslashes > from && text[at - backslashes - 1] === '\\') backslashes++
    if (backslashes % 2 === 0) return at
  }
  return -1
}

/** The ranges between `{{` and `}}`. As in n8n, the first `}}` ends one, even in a string, and so does the text's end. */
export function splitExpression(text: string): { start: number; end: number }[] {
  const ranges = []
  for (let open = find('{{', text, 0); open >= 0; ) {
    const close = find('}}', text, open + 2)
    ranges.push({ start: open + 2, end: close < 0 ? text.length : close })
    open = close < 0 ? -1 : find('{{', text, close + 2)
  }
  return ranges
}

function failure(error: unknown, { at, end }: Snippet): Snippet['error'] {
  const { pos = 0 } = error as { pos?: number }
  return { message: messageOf(error).replace(/ \(\d+:\d+\)$/, ''), at: Math.min(at(pos), end) }
}

const expressionOptions: Options = { ecmaVersion: 'latest', allowHashBang: false }

function parseRange(text: string, start: number, end: number): Snippet {
  const raw = text.slice(start, end)
  // n8n unescapes the first `\}}` only, and reads a leading brace as an object.
  const escaped = raw.indexOf('\\}}')
  const source = escaped < 0 ? raw : raw.replace('\\}}', '}}')
  const shift = source.trimStart().startsWith('{') ? 1 : 0
  const at = (position: number) => start + position - shift + (escaped >= 0 && position - shift > escaped ? 1 : 0)
  const snippet: Snippet = { start, end, at }
  snippet.tree = parseChain(source)
  if (snippet.tree) return snippet
  try {
    const [first] = Parser.parse(shift ? `(${source})` : source, expressionOptions).body
    if (first?.type === 'ExpressionStatement') snippet.tree = first.expression
    else snippet.error = { message: first ? 'A statement stands where a value must' : 'It is empty', at: start }
  } catch (error) {
    snippet.error = failure(error, snippet)
  }
  return snippet
}

/** The snippets of a parameter's value, with or without its leading `=`. */
export const parseExpression = (text: string): Snippet[] =>
  splitExpression(text).map(({ start, end }) => parseRange(text, start, end))

// n8n runs the text as the body of an async function.
const codeOptions: Options = { ...expressionOptions, allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true }

export function parseCode(text: string): Snippet {
  const snippet: Snippet = { start: 0, end: text.length, at: (position) => position }
  try {
    snippet.tree = Parser.parse(text, codeOptions)
  } catch (error) {
    snippet.error = failure(error, snippet)
  }
  return snippet
}

export const parseScript = (text: string, kind: ScriptKind): Snippet[] =>
  kind === 'code' ? [parseCode(text)] : parseExpression(text)

export interface Edit {
  start: number
  end: number
  text: string
}

/** The edits must not overlap, and each counts its positions in the text as given. */
export function applyEdits(text: string, edits: Edit[]): string {
  let result = ''
  let done = 0
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, edit.start) + edit.text
    done = edit.end
  }
  return result + text.slice(done)
}
