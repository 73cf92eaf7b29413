import { type Document, isScalar, Lexer, LineCounter, parseDocument, visit } from 'yaml'
import { FlowjigError, messageOf } from '../core/errors.ts'
import { withoutFence } from './files.ts'
import { checkExtent, maxDepth, tooDeep } from './limits.ts'

const maxLength = 4 * 2 ** 20
/** The parser takes some 300 bytes of memory for each. */
const maxTokens = 1_000_000
const maxAliases = 1000

/** Refuses YAML that would fill the memory, before it is parsed. */
export function checkYamlSize(text: string, subject: string): void {
  if (text.length > maxLength) throw new FlowjigError('limit', `${subject} is over ${maxLength / 2 ** 20} MiB.`)
  if (text.length < 100_000) return
  let [tokens, brackets, dashes] = [0, 0, 0]
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') brackets++
    else if (token === ']' || token === '}') brackets--
    else if (token === '-' || token === '?') dashes++
    else if (token.endsWith('\n')) dashes = 0
    // Unclosed brackets in a large file add up, and deserve the parser's own message.
    if (brackets + dashes > 100 * maxDepth) throw tooDeep(subject)
    if (++tokens > maxTokens) throw new FlowjigError('limit', `${subject} holds over a million words and signs.`)
  }
}

export class YamlError extends FlowjigError {
  readonly reason: string
  readonly line?: number

  constructor(reason: string, line?: number) {
    super('invalid', `It is not valid YAML${line ? ` at line ${line}` : ''}: ${reason}.`)
    this.reason = reason
    this.line = line
  }
}

/** The library's own check for repeated keys takes quadratic time, and so does its look-up of aliases. */
function checkParts(document: Document, lineAt: (offset: number) => number): void {
  let aliases = 0
  visit(document, {
    Alias() {
      if (++aliases > maxAliases) throw new FlowjigError('limit', `It uses over ${maxAliases} aliases.`)
    },
    Map(_, { items }) {
      const seen = new Set<unknown>()
      for (const key of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(key.value)) throw new YamlError(`"${key.source}" is written twice`, lineAt(key.range?.[0] ?? 0))
        seen.add(key.value)
      }
    },
  })
}

/** Reads YAML or JSON as people paste and save it: in a code fence, with old line ends, or with a no-break space. */
export function readYaml(source: string, options?: { schema: 'failsafe' }) {
  checkYamlSize(source, 'It')
  const text = withoutFence(source.replace(/\r\n?/g, '\n')).replace(/^([ -]*\w+:)\u00a0/gm, '$1 ')
  const lineCounter = new LineCounter()
  const lineAt = (offset: number) => lineCounter.linePos(offset).line
  const settings = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const
  const document: Document = parseDocument(text, { ...settings, ...options })
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) throw tooDeep('It')
  const [error] = document.errors
  if (error) throw new YamlError(error.message.replace(/;.*/, ''), lineAt(error.pos[0]))
  checkParts(document, lineAt)
  let value: unknown
  try {
    value = document.toJS({ maxAliasCount: maxAliases })
  } catch (cause) {
    if (cause instanceof RangeError) throw tooDeep('It')
    if (!/Excessive alias/.test(messageOf(cause))) throw new YamlError(messageOf(cause))
    throw new FlowjigError('limit', `Its aliases stand for over ${maxAliases} copies.`)
  }
  checkExtent(value, 'It')
  return { value, document, lineAt }
}
