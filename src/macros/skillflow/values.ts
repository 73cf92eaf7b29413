import { isRecord } from '../../core/values.ts'
import { holdsSecret } from '../check/secrets.ts'
import { freeName } from '../names.ts'
import { type Path, readString, writeLiteral, writePath, writeReference } from '../values/syntax.ts'
import { type Branching, besides } from './tree.ts'

const string = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
const segments = String.raw`(?:\.(?!\w+\()\w+|\[(?:-?\d+|${string})\])*`
const variable = new RegExp(
  String.raw`${string}|(\$\.?(?=\w)|@[\w-]+\.(?=outputs)|(?<![\w.])(?=(?:inputs|outputs|loop_vars|args|value)\b(?!\s*=[^=])))(\w+${segments})`,
  'g',
)

const pathOf = (text: string): Path =>
  (text.match(new RegExp(String.raw`${string}|-?\w[\w-]*|[^\s.[\]$]+`, 'g')) ?? []).map((key) =>
    /^-?\d+$/.test(key) ? Number(key) : key.replace(/^['"](.*)['"]$/s, '$1'),
  )

const getCall = new RegExp(String.raw`(\w+${segments})\.get\((${string})(?:,\s*([^()]+))?\)`, 'g')

/** Python that Jinja spells otherwise. It is only ever parsed, as Jinja, and never evaluated as Python. */
const fromPython = (code: string) =>
  code
    .replace(getCall, (_, map, key, otherwise = 'none') => `(${map}[${key}]|default(${otherwise}))`)
    .replace(
      new RegExp(String.raw`${string}|\b(len|int|float|str|bool|abs|sum|min|max)\(((?:[^()]|\([^()]*\))*)\)`, 'g'),
      (all, name, inner) => (name ? `((${inner})|${{ len: 'length', str: 'string' }[name as string] ?? name})` : all),
    )
    .replace(new RegExp(String.raw`${string}|\bNone\b`, 'g'), (all) => (all === 'None' ? 'none' : all))

/** Turns SkillFlow's placeholders, exports and conditions into references and Jinja. */
export class Translator {
  /** What each loop collects, so that an export from its body can be read after it. */
  readonly collected = new Map<Branching, Record<string, unknown>>()
  readonly secrets: string[] = []
  readonly #all: Branching[]

  constructor(all: Branching[]) {
    this.#all = all
  }

  arguments(value: unknown, from: Branching, key = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.arguments(item, from, key))
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.arguments(item, from, name)]))
    if (typeof value !== 'string') return value
    const [, start, rest = ''] = /^(\$(?=inputs\.|loop\.)|@[\w-]+\.(?=outputs\b))(\S+)$/.exec(value) ?? []
    if (start) return asValue(this.#variable(start, pathOf(rest), from))
    if (!holdsSecret(value, key)) return readString(value) ? { $literal: value } : value
    const name = freeName(key || 'secret', Object.fromEntries(this.secrets.map((each) => [each, true])))
    this.secrets.push(name)
    return writeReference(['inputs', name])
  }

  /** A `collection_path`. What follows its plain path is JSONPath here too. */
  collection(path: string, from: Branching): string {
    const [plain = ''] = new RegExp(String.raw`^(?:\$\.?|@[\w-]+\.)?\w+${segments}`).exec(path) ?? []
    const value = asValue(this.code(/^[$@]/.test(plain) ? plain : `$.${plain}`, from))
    return value.startsWith('{{') ? value : value + path.slice(plain.length)
  }

  condition(text: string, from: Branching): string {
    const inner = /^\s*\{\{(.*)\}\}\s*$/s.exec(text)?.[1] ?? /^\s*\{%-?\s*if(.*?)-?%\}/s.exec(text)?.[1] ?? text
    return this.code(fromPython(inner.trim()), from)
  }

  /** A template, whose `value` is the result of the step `given`. */
  template(text: string, from: Branching, given: string): string {
    return text.trim().replace(/\{\{.*?\}\}|\{%.*?%\}/gs, (tag) => this.code(fromPython(tag), from, given))
  }

  code(code: string, from: Branching, given?: string): string {
    return code.replace(variable, (all, start: string | undefined, rest: string) => {
      if (start === undefined) return all
      const path = pathOf(rest)
      if (start === '' && path[0] === 'value')
        return given ? writePath(['steps', given, 'outputs', ...path.slice(1)]) : all
      return this.#variable(start, path, from)
    })
  }

  /** SkillFlow keeps exports in one map for the whole run, where the last to run wins. */
  exported(name: string, rest: Path, from?: Branching): string | undefined {
    const exporters = this.#all.filter(({ node }) => Object.hasOwn(node.export_outputs ?? {}, name))
    let chain: string | undefined
    for (const exporter of exporters) {
      const own = this.#raw(exporter, [...pathOf(exporter.node.export_outputs?.[name] ?? ''), ...rest])
      const loop = exporter.parents.find((parent) => parent.node.kind === 'loop' && !from?.parents.includes(parent))
      const isLater = from && this.#all.indexOf(exporter) >= this.#all.indexOf(from)
      const otherwise = chain ?? 'none'
      if (loop && (loop === from ? loop.node.loop_config?.type === 'while' : besides(loop, from))) {
        const key = freeName([name, ...rest].join('_'), {})
        const inner = exporter.parents.findLast((parent) => parent.node.kind === 'loop') === loop
        const value = inner
          ? own
          : (this.exported(
              name,
              rest,
              loop.blocks[0]?.find((each) => !exporter.parents.includes(each)),
            ) ?? own)
        this.collected.set(loop, { ...this.collected.get(loop), [key]: asValue(value) })
        const [last, ran] =
          loop === from ? ['loop.previous', 'loop.index'] : [`steps.${loop.id}.outputs[-1]`, `steps.${loop.id}.outputs`]
        chain = `(${last}.${key} if ${ran} else ${otherwise})`
      } else if (!loop && besides(exporter, from) && !(isLater && (chain || exporters.length > 1))) {
        chain = chain ? `(${own} if steps.${exporter.id}.status == 'success' else ${otherwise})` : own
      }
    }
    return chain
  }

  #variable(start: string, [root, ...path]: Path, from: Branching): string {
    const [name = '', ...rest] = path
    if (start.startsWith('@')) {
      const named = this.#all.filter(({ node }) => node.id === start.slice(1, -1))
      const target = named.find((each) => besides(each, from)) ?? named[0]
      if (!target) return writePath(['steps', freeName(start, {}), 'outputs', ...path])
      const exported = target.node.export_outputs?.[name]
      return this.#raw(target, typeof exported === 'string' ? [...pathOf(exported), ...rest] : path)
    }
    if (root === 'inputs') return writePath(['inputs', ...path])
    if (root === 'loop' || root === 'loop_vars') return writePath(['loop', ...path])
    if (root === 'outputs') return this.exported(String(name), rest, from) ?? writePath(['outputs', ...path])
    const argument = from.node.args_template?.[root === 'args' ? name : (root ?? '')]
    if (argument !== undefined && from.node.kind !== 'tool_call') {
      const value =
        typeof argument === 'string' && !/^[$@]/.test(argument) ? writeLiteral(argument) : JSON.stringify(argument)
      const code = typeof argument === 'string' && /^[$@]/.test(argument) ? this.code(argument, from) : value
      return code + writePath(['_', ...(root === 'args' ? rest : path)]).slice(1)
    }
    // SkillFlow's manual writes `$.status` for an export or an input.
    return this.exported(String(root), path, from) ?? writePath(['inputs', root ?? '', ...path])
  }

  /** A path into a node's whole MCP result, or one written as if its fields stood at the top. */
  #raw({ id, node }: Branching, path: Path): string {
    const [first, ...rest] = path
    if (node.kind === 'loop' && first === 'total_iterations') return `(steps.${id}.outputs|length)`
    if (node.kind !== 'tool_call') return writePath(['steps', id, 'outputs', ...path])
    if (first === 'isError') return `(steps.${id}.status == 'failed')`
    return writePath([
      'steps',
      id,
      ...(first === 'content' ? path : ['outputs', ...(first === 'structuredContent' ? rest : path)]),
    ])
  }
}

/** A reference where the code is no more than a path. */
export function asValue(code: string): string {
  const expression = readString(`{{ ${code} }}`)
  const isPath = expression?.form === 'lookup' && expression.lookup.filters.length === 0
  return isPath ? writeReference(expression.lookup.path) : `{{ ${code} }}`
}
