import { createRequire } from 'node:module'
import type * as Jsonc from 'jsonc-parser'
import { FlowjigError } from '../core/errors.ts'
import { checkExtent, checkJsonSize, tooDeep } from './limits.ts'

/** JSON.parse names no line, and quotes the text around a fault, which may be a key. */
function parseSlowly(text: string, source: string, comments: boolean): unknown {
  const { parse, printParseErrorCode }: typeof Jsonc = createRequire(import.meta.url)('jsonc-parser')
  const errors: Jsonc.ParseError[] = []
  let value: unknown
  try {
    value = parse(text, errors, { allowTrailingComma: comments, disallowComments: !comments })
  } catch {
    throw tooDeep(source)
  }
  const [fault] = errors
  if (!fault) return value
  const before = text.slice(0, fault.offset)
  const cause = /^\/[/*]/.test(text.slice(fault.offset))
    ? 'a comment'
    : /^[}\]]/.test(text.slice(fault.offset)) && before.trimEnd().endsWith(',')
      ? 'a comma before the closing bracket'
      : printParseErrorCode(fault.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
  throw new FlowjigError('invalid', `${source} is not valid JSON: ${cause} on line ${before.split('\n').length}.`)
}

/** `source` says where the text came from, for the message. `comments` also allows trailing commas, as hosts do. */
export function readJson(text: string, source: string, { comments = false } = {}): unknown {
  checkJsonSize(text, source)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    value = parseSlowly(text, source, comments)
  }
  checkExtent(value, source)
  return value
}
