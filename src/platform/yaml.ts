import { Composer, type Document, isScalar, Lexer, LineCounter, Parser, visit, YAMLParseError } from 'yaml'
import { FlowjigError, messageOf } from '../core/errors.ts'
import { withoutFence } from './fence.ts'
import { checkExtent, maxDepth, tooDeep } from './limits.ts'

const maxLength = 4 * 2 ** 20
/** The parser takes some 300 bytes of memory for each. */
const maxTokens = 1_000_000
const maxAliases = 1000
const maxStrays = 1000

export function checkYamlLength(text: string, subject: string): void {
  if (text.length > maxLength) throw new FlowjigError('limit', `${subject} is over ${maxLength / 2 ** 20} MiB.`)
}

type Options = NonNullable<ConstructorParameters<typeof Composer>[0]>

/**
 * The library's parseDocument, stopped at a limit. Left alone it fills the memory, and where deep nesting exhausts
 * the stack in a regular expression, V8 aborts the process.
 */
export function parseBounded(text: string, subject: string, options: Options): Document.Parsed {
  const parser = new Parser(options.lineCounter?.addNewLine)
  options.lineCounter?.addNewLine(0)
  function* tokens() {
    let [count, strays] = [0, 0]
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        yield token
        // Past a fault at the top level, each further token becomes an error of its own.
        if (token.type === 'error' && ++strays > maxStrays) return
      }
      if (parser.stack.length > 2 * maxDepth) throw tooDeep(subject)
      if (++count > maxTokens) throw new FlowjigError('limit', `${subject} holds over a million words and signs.`)
    }
    yield* parser.end()
  }
  const [first, second] = new Composer(options).compose(tokens(), true, text.length)
  const document = first as Document.Parsed
  if (second) {
    const message = 'Source contains multiple documents'
    document.errors.push(new YAMLParseError([second.range[0], second.range[1]], 'MULTIPLE_DOCS', message))
  }
  return document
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
  checkYamlLength(source, 'It')
  const text = withoutFence(source.replace(/\r\n?/g, '\n')).replace(/^([ -]*\w+:)\u00a0/gm, '$1 ')
  const lineCounter = new LineCounter()
  const lineAt = (offset: number) => lineCounter.linePos(offset).line
  const settings = { lineCounter, merge: true, uniqueKeys: false, logLevel: 'error' } as const
  const document: Document = parseBounded(text, 'It', { ...settings, ...options })
  const [error] = document.errors
  if (error) throw new YamlError(error.message, lineAt(error.pos[0]))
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
