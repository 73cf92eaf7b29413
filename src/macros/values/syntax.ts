import { isRecord } from '../../core/values.ts'
import { filters } from './filters.ts'

/** From one of the roots `inputs`, `steps` and `loop` down to a value. */
export type Path = (string | number)[]

/** A path and Flowjig's own filters: the part of Jinja that needs no template engine. */
export interface Lookup {
  path: Path
  filters: { name: string; args: (string | number)[] }[]
}

/** What a string in a macro stands for. `reads` holds every path that it may read. */
export type Expression = { reads: Path[] } & (
  | { form: 'lookup'; lookup: Lookup }
  | { form: 'query'; path: Path; jsonPath: string }
  | { form: 'text'; parts: (string | Lookup)[] }
  | { form: 'expression'; source: string }
  | { form: 'template'; source: string }
)

const string = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
const literal = String.raw`-?\d+|${string}`
const literals = String.raw`(?:(?:${literal})(?:,\s*(?:${literal}))*)?`
const segment = String.raw`\.[A-Za-z_]\w*|\[(?:${literal})\]`
const rooted = `(inputs|steps|loop)((?:${segment})*)`

const wholeLookup = new RegExp(String.raw`^${rooted}((?:\s*\|\s*\w+(?:\(${literals}\))?)*)$`)
const filterCall = new RegExp(String.raw`\|\s*(\w+)(?:\((${literals})\))?`, 'g')
const referenceForm = new RegExp(String.raw`^(?:\$(inputs|loop)|@([A-Za-z]\w*)(?=\.))((?:${segment})*)([.[].*)?$`, 's')
const tagToken = new RegExp(String.raw`${string}|%\}|[{}]`, 'g')
const readOrString = new RegExp(String.raw`${string}|(?<![\w.])${rooted}(?!\w)(\()?`, 'g')

/** The parts of a step's result. They also tell a reference from text such as `@types.node`. */
export const resultParts = ['outputs', 'text', 'lines', 'json', 'content', 'status', 'error']

const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

export const readLiteral = (text: string): string | number =>
  /^['"]/.test(text) ? text.slice(1, -1).replace(/\\(.)/g, (_, char) => escapes[char] ?? char) : Number(text)

export const writeLiteral = (value: string | number): string =>
  typeof value === 'number' ? String(value) : `'${JSON.stringify(value).slice(1, -1).replace(/\\.|'/g, requote)}'`

const requote = (part: string) => ({ '\\"': '"', "'": "\\'" })[part] ?? part

const readSegments = (text: string): Path =>
  (text.match(new RegExp(segment, 'g')) ?? []).map((part) =>
    part.startsWith('.') ? part.slice(1) : readLiteral(part.slice(1, -1)),
  )

export const writePath = (path: Path): string =>
  path
    .map((key) => (typeof key === 'string' && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${writeLiteral(key)}]`))
    .join('')
    .replace(/^\./, '')

export const writeReference = (path: Path): string =>
  path[0] === 'steps' ? `@${writePath(path.slice(1))}` : `$${writePath(path)}`

export const writeLookup = ({ path, filters }: Lookup): string =>
  [
    writePath(path),
    ...filters.map(({ name, args }) => (args.length > 0 ? `${name}(${args.map(writeLiteral).join(', ')})` : name)),
  ].join(' | ')

function readLookup(source: string): Lookup | undefined {
  const [, root, segments = '', calls = ''] = wholeLookup.exec(source.trim()) ?? []
  const used = [...calls.matchAll(filterCall)].map(([, name = '', args = '']) => ({
    name,
    args: (args.match(new RegExp(literal, 'g')) ?? []).map(readLiteral),
  }))
  if (!root || !used.every(({ name }) => filters.has(name))) return undefined
  return { path: [root, ...readSegments(segments)], filters: used }
}

/** In `inputs.name.upper()` the last word is a method, and no part of the path. */
const readsIn = (source: string): Path[] =>
  [...source.matchAll(readOrString)].flatMap(([, root, segments = '', call]) =>
    root ? [[root, ...readSegments(segments).slice(0, call ? -1 : undefined)]] : [],
  )

function readReference(text: string): Expression | undefined {
  const [match, root, step = '', segments = '', rest] = referenceForm.exec(text) ?? []
  if (!match) return undefined
  const path = [...(root ? [root] : ['steps', step]), ...readSegments(segments)]
  // `@name.output.x` is taken for a reference, so that the slip is reported and not sent as text.
  if (!root && ![...resultParts, 'output', 'result'].includes(String(path[2]))) return undefined
  if (rest) return { form: 'query', path, jsonPath: `$${rest}`, reads: [path] }
  return { form: 'lookup', lookup: { path, filters: [] }, reads: [path] }
}

function readExpression(source: string): Expression {
  const lookup = readLookup(source)
  return lookup
    ? { form: 'lookup', lookup, reads: [lookup.path] }
    : { form: 'expression', source, reads: readsIn(source) }
}

/** Where the tag that opens at `start` ends. Like Jinja, it passes over strings and the braces of maps. */
function endOfTag(text: string, start: number): number | undefined {
  let depth = 0
  tagToken.lastIndex = start + 2
  for (let token = tagToken.exec(text); token; token = tagToken.exec(text)) {
    if (depth === 0 && (token[0] === '%}' || text.startsWith('}}', token.index))) return token.index + 2
    if (token[0] === '{') depth++
    if (token[0] === '}') depth--
  }
}

/** A template's tags, and the text before, between and after them. */
export function splitTemplate(text: string): { tags: string[]; between: string[] } {
  const [tags, between]: [string[], string[]] = [[], []]
  let done = 0
  for (const { index } of text.matchAll(/\{[{%]/g)) {
    if (index < done) continue
    const end = endOfTag(text, index)
    if (!end) break
    between.push(text.slice(done, index))
    tags.push(text.slice(index, end))
    done = end
  }
  return { tags, between: [...between, text.slice(done)] }
}

const tagsIn = (template: string): string[] =>
  splitTemplate(template.replace(/\{%-? *raw *-?%\}.*?\{%-? *endraw *-?%\}/gs, '')).tags

/** The names that a template looks into, as in `input.x`, and that neither Flowjig nor the template defines. */
export function unknownNamesIn(template: string): string[] {
  const code = tagsIn(template).join(' ').replace(new RegExp(string, 'g'), "''")
  const defined =
    code
      .match(/\b(?:set|for|with|macro)\b[\w\s,()]+?(?:=|\bin\b|%)/g)
      ?.join(' ')
      .match(/\w+/g) ?? []
  const known = ['inputs', 'steps', 'loop', 'in', 'if', 'else', 'and', 'or', 'not', ...defined]
  return (code.match(/(?<![\w.]|\|\s*)[A-Za-z_]\w*(?=[.[])/g) ?? []).filter((name) => !known.includes(name))
}

/** Undefined for plain text. A string that is one reference or one `{{ }}` keeps its value's type. */
export function readString(text: string): Expression | undefined {
  const reference = readReference(text)
  if (reference?.form === 'lookup' || !/\{[{%]/.test(text)) return reference
  const { tags, between } = splitTemplate(text)
  if (tags[0] === text && text.startsWith('{{')) return readExpression(text.slice(2, -2).replace(/^-(?=\s)|-$/g, ''))
  const lookups = tags.flatMap((each) => (each.startsWith('{{') && readLookup(each.slice(2, -2))) || [])
  if (lookups.length < tags.length || between.some((part) => /\{[{%#]/.test(part))) {
    const code = tagsIn(text)
    // Inside a Jinja `for`, `loop` is Jinja's own.
    const shadowed = code.some((each) => /^\{%-?\s*for\b/.test(each))
    const own = (path: Path) => shadowed && path[0] === 'loop' && path[1] !== 'item' && jinjaLoop.test(String(path[1]))
    return { form: 'template', source: text, reads: code.flatMap(readsIn).filter((path) => !own(path)) }
  }
  const parts = between.flatMap((part, index) => [part, ...lookups.slice(index, index + 1)])
  return { form: 'text', parts: parts.filter((part) => part !== ''), reads: lookups.map(({ path }) => path) }
}

const jinjaLoop = /^(?:(?:rev)?index0?|first|last|length|depth0?|previtem|nextitem|undefined)$/

const stringOrReference = new RegExp(String.raw`${string}|\$(?=inputs\b|loop\b)|@(?=[A-Za-z])`, 'g')

/** A condition is a reference, or a Jinja expression with or without its braces, in which references may stand. */
export function readCondition(condition: string | boolean): Expression {
  const text = String(condition).trim()
  const whole = readString(text)
  const compares = /[\s<>=!|]/.test(text.replace(new RegExp(string, 'g'), '').replace(/\[.*?\]+/g, ''))
  if (whole && (whole.form !== 'query' || !compares)) return whole
  return readExpression(text.replace(stringOrReference, (mark) => ({ $: '', '@': 'steps.' })[mark] ?? mark))
}

/** `{ $literal: … }` stands for its content as it is written. */
export const isLiteral = (value: unknown): value is { $literal: unknown } =>
  isRecord(value) && '$literal' in value && Object.keys(value).length === 1

export function expressionsIn(value: unknown): Expression[] {
  if (typeof value === 'string') return [readString(value) ?? []].flat()
  return typeof value !== 'object' || value === null || isLiteral(value)
    ? []
    : Object.values(value).flatMap(expressionsIn)
}
