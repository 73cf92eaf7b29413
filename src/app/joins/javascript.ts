import { lineForm } from '../../macros/values/filters.ts'
import {
  type Expression,
  isLiteral,
  type Lookup,
  type Path,
  readCondition,
  readLiteral,
  readString,
  splitTemplate,
} from '../../macros/values/syntax.ts'

/** What n8n's expressions cannot say. */
export class NotCarried extends Error {}

/** n8n ends an expression at the first `}}`, so no brace stands in a string or next to another. */
export const quoted = (text: unknown): string =>
  JSON.stringify(String(text)).replace(/[{}]/g, (brace) => (brace === '{' ? '\\u007b' : '\\u007d'))

export const member = (key: string | number): string => {
  if (typeof key === 'number') return `.at(${key})`
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${quoted(key)}]`
}

export const linesOf = (text: string): string => String.raw`${text}.replace(/\r?\n$/, '').split(/\r?\n/)`

function pickAll(text: string, pattern: unknown): string {
  const match = `line.match(new RegExp(${quoted(lineForm(String(pattern)).source)}))`
  return `${linesOf(text)}.map(line => ${match}).filter(match => match).map(match => match[1] ?? match[0])`
}

const basename = (path: string) => String.raw`${path}.split(/[\\/]/).at(-1)`

const filters: Record<string, (value: string, ...args: (string | number)[]) => string> = {
  pick_all: pickAll,
  // Where no line matches, this fails, as it does in a macro.
  pick: (text, pattern, index = 0) => `${pickAll(text, pattern)}.at(${index}).toString()`,
  basename,
  stem: (path) => String.raw`${basename(path)}.replace(/(.)\.[^.]*$/, '$1')`,
  number: (text) => `Number(${text})`,
  float: (text) => `Number(${text})`,
  int: (text) => `Math.trunc(Number(${text}))`,
  string: (value) => `String(${value})`,
  from_json: (text) => `JSON.parse(${text})`,
  tojson: (value) => `JSON.stringify(${value})`,
  urlencode: (text) => `encodeURIComponent(${text})`,
  json_escape: (text) => `JSON.stringify(String(${text})).slice(1, -1)`,
  upper: (text) => `${text}.toUpperCase()`,
  lower: (text) => `${text}.toLowerCase()`,
  trim: (text) => `${text}.trim()`,
  length: (value) => `Object.keys(${value}).length`,
  first: (list) => `${list}.at(0)`,
  last: (list) => `${list}.at(-1)`,
  join: (list, glue = '') => `${list}.join(${quoted(glue)})`,
  map: (list, attribute) => `${list}.map(each => each${String(attribute).split('.').map(member).join('')})`,
}

function filtered(value: string, { name, args }: Lookup['filters'][number]): string {
  if (!Object.hasOwn(filters, name)) throw new NotCarried(`n8n has nothing like the filter "${name}"`)
  return filters[name]?.(value, ...args) ?? value
}

const token = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?|\w+|[=!<>]=|\S/g
const constants: Record<string, string> = { true: 'true', false: 'false', none: 'null' }
const comparisons: Record<string, string> = { '==': '===', '!=': '!==', '<': '<', '>': '>', '<=': '<=', '>=': '>=' }

/** Jinja's truth, in which an empty list or map is false. */
const isTrue = "value && (typeof value !== 'object' || Object.keys(value).length)"
const truth = (code: string) => `[${code}].some(value => ${isTrue})`

/** Writes a macro's values as the JavaScript of n8n's expressions. `read` gives the code for a path. */
export class JavaScript {
  readonly #read: (path: Path) => string
  #tokens: string[] = []

  constructor(read: (path: Path) => string) {
    this.#read = read
  }

  value(value: unknown, literal = false): string {
    if (typeof value === 'string') {
      const expression = literal ? undefined : readString(value)
      return expression ? this.#expression(expression) : quoted(value)
    }
    if (typeof value !== 'object' || value === null) return String(value)
    if (!literal && isLiteral(value)) return this.value(value.$literal, true)
    if (Array.isArray(value)) return `[${value.map((item) => this.value(item, literal)).join(', ')}]`
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${quoted(key)}: ${this.value(item, literal)}`)
      .join(', ')} }`
  }

  condition(condition: string | boolean): string {
    return truth(this.#expression(readCondition(condition)))
  }

  #lookup({ path, filters: used }: Lookup): string {
    return used.reduce(filtered, this.#read(path))
  }

  #expression(expression: Expression): string {
    if (expression.form === 'lookup') return this.#lookup(expression.lookup)
    if (expression.form === 'query') return this.#query(this.#read(expression.path), expression.jsonPath)
    if (expression.form === 'expression') return this.#jinja(expression.source)
    const parts =
      expression.form === 'text'
        ? expression.parts.map((part) => (typeof part === 'string' ? quoted(part) : this.#lookup(part)))
        : this.#template(expression.source)
    return `[${parts.join(', ')}].map(part => part.toString()).join('')`
  }

  #template(source: string): string[] {
    if (/\{[%#]/.test(source)) throw new NotCarried('n8n has nothing like a {% %} block')
    const { tags, between } = splitTemplate(source)
    return between.flatMap((text, at) => [
      quoted(text),
      ...tags.slice(at, at + 1).map((tag) => this.#jinja(tag.slice(2, -2))),
    ])
  }

  #query(list: string, jsonPath: string): string {
    const [, selector, fields = ''] =
      /^\$\[(\*|:\d+|\?@\.\w+ *== *(?:'[^'\\]*'|[\w.-]+))\]((?:\.\w+)*)$/.exec(jsonPath) ?? []
    if (!selector) throw new NotCarried(`n8n has nothing like the JSONPath ${jsonPath}`)
    const [, key, wanted = ''] = /^\?@(\.\w+) *== *(.*)$/.exec(selector) ?? []
    const test =
      key &&
      `.filter(each => each${key} === ${wanted.startsWith("'") ? quoted(readLiteral(wanted)) : this.value(JSON.parse(wanted))})`
    const chosen = test ?? (selector === '*' ? '' : `.slice(0, ${selector.slice(1)})`)
    return `Object.values(${list})${chosen}${fields && `.map(each => each${fields})`}`
  }

  #jinja(source: string): string {
    this.#tokens = [...(source.match(token) ?? [])]
    const code = this.#choice()
    if (this.#tokens.length > 0) throw new NotCarried(`n8n has nothing like "${this.#tokens[0]}" in ${source.trim()}`)
    return code
  }

  #takes(...wanted: string[]): string | undefined {
    return wanted.includes(this.#tokens[0] ?? '') ? this.#tokens.shift() : undefined
  }

  #chain(
    operators: string[],
    operand: () => string,
    join: (left: string, operator: string, right: string) => string,
  ): string {
    let code = operand()
    for (let operator = this.#takes(...operators); operator; operator = this.#takes(...operators))
      code = `(${join(code, operator, operand())})`
    return code
  }

  #choice(): string {
    const and = () =>
      this.#chain(
        ['and'],
        () => this.#negation(),
        (a, _, b) => `[${a}].map(value => ${isTrue} ? ${b} : value)[0]`,
      )
    const or = () => this.#chain(['or'], and, (a, _, b) => `[${a}].map(value => ${isTrue} ? value : ${b})[0]`)
    const code = or()
    return this.#takes('if')
      ? `(${truth(or())} ? ${code} : ${this.#takes('else') ? this.#choice() : 'undefined'})`
      : code
  }

  #negation(): string {
    if (this.#takes('not')) return `!${truth(this.#negation())}`
    const plain = (a: string, operator: string, b: string) => `${a} ${operator} ${b}`
    const product = () => this.#chain(['*', '/'], () => this.#operand(), plain)
    const text = () => this.#chain(['~'], product, (a, _, b) => `String(${a}) + ${b}`)
    const sum = () => this.#chain(['+', '-'], text, plain)
    return this.#chain([...Object.keys(comparisons), 'in'], sum, (a, operator, b) =>
      operator === 'in' ? `${b}.includes(${a})` : plain(a, comparisons[operator] ?? '', b),
    )
  }

  #operand(): string {
    let code = this.#atom()
    while (this.#takes('|')) {
      const name = this.#tokens.shift() ?? ''
      const args = this.#takes('(')
        ? this.#tokens
            .splice(0, this.#tokens.indexOf(')') + 1)
            .slice(0, -1)
            .filter((each) => each !== ',')
        : []
      if (name === 'map' && args[0] !== 'attribute') throw new NotCarried('n8n has nothing like map with a filter')
      const literals = name === 'map' ? args.slice(2) : args
      if (!literals.every((each) => /^['"\d]/.test(each)) || (name === 'map' && literals === args)) {
        throw new NotCarried(`n8n has nothing like these arguments of the filter "${name}"`)
      }
      const values = literals.map(readLiteral)
      code =
        name === 'default'
          ? `(${code} ?? ${this.value(values[0] ?? '', true)})`
          : filtered(code, { name, args: values })
    }
    return code
  }

  #atom(): string {
    const first = this.#tokens.shift() ?? ''
    if (first === '-') return `(-${this.#atom()})`
    if (/^['"\d]/.test(first)) return this.value(readLiteral(first), true)
    if (Object.hasOwn(constants, first.toLowerCase())) return constants[first.toLowerCase()] ?? ''
    if (first === '(') return `(${this.#choice()}${this.#takes(')') ?? ''}`
    if (!['inputs', 'steps', 'loop'].includes(first)) throw new NotCarried(`n8n has nothing like "${first}" here`)
    const path: Path = [first]
    let computed = ''
    for (let opening = this.#takes('.', '['); opening; opening = this.#takes('.', '[')) {
      if (opening === '.' && !computed) path.push(this.#tokens.shift() ?? '')
      else if (opening === '.') computed += member(this.#tokens.shift() ?? '')
      else if (!computed && this.#tokens[1] === ']') path.push(readLiteral(this.#tokens.splice(0, 2)[0] ?? ''))
      else computed += `.at(${this.#choice()}${this.#takes(']') ? ')' : ''}`
    }
    return this.#read(path) + computed
  }
}
