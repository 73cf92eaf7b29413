import { compile, type JSONValue } from 'json-p3'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { isRecord } from '../../core/values.ts'
import { filters } from './filters.ts'
import type { Jinja } from './jinja.ts'
import { inTime, maxValueLength, tooLarge } from './limits.ts'
import { type Expression, type Lookup, type Path, writeLookup, writePath } from './syntax.ts'

export type Variables = Record<'inputs' | 'steps' | 'loop', unknown>

const maxMatches = 1_000_000

function child(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return typeof key === 'number' ? value.at(key) : undefined
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined
}

export const valueAt = (root: unknown, path: Path): unknown => path.reduce(child, root)

/** Says how far a path leads, and what is there in place of the rest. */
export function missing(path: Path, variables: Variables): FlowjigError {
  const found = path.slice(
    0,
    path.findIndex((_, at) => valueAt(variables, path.slice(0, at + 1)) === undefined),
  )
  const value = valueAt(variables, found)
  const status = path[0] === 'steps' && valueAt(variables, [...path.slice(0, 2), 'status'])
  let reason = `${writePath(found)} is ${value === null ? 'null' : `a ${typeof value}`}`
  if (status === 'failed' || status === 'skipped')
    reason = `that step ${status === 'failed' ? 'failed' : 'did not run'}`
  else if (Array.isArray(value)) reason = `${writePath(found)} is a list of ${value.length}`
  else if (isRecord(value))
    reason = `${writePath(found)} has ${Object.keys(value).slice(0, 20).join(', ') || 'nothing'}`
  return new FlowjigError('failed', `${writePath(path)} has no value: ${reason}.`)
}

function required(path: Path, variables: Variables): unknown {
  const value = valueAt(variables, path)
  if (value === undefined) throw missing(path, variables)
  return value
}

function lookUp({ path, filters: used }: Lookup, variables: Variables): unknown {
  if (used.length === 0) return valueAt(variables, path)
  const start = required(path, variables)
  return inTime(() => used.reduce((value, { name, args }) => filters.get(name)?.(value, ...(args as never[])), start))
}

function query(jsonPath: string, root: unknown): unknown {
  const compiled = compile(jsonPath)
  const values: unknown[] = []
  for (const { value } of compiled.lazyQuery(root as JSONValue)) if (values.push(value) > maxMatches) throw tooLarge()
  return compiled.singularQuery() ? values[0] : values
}

/** MiniJinja copies its whole context on each call, so it is given only what the template reads. */
function only(value: unknown, paths: Path[]): unknown {
  if (paths.some((path) => path.length === 0)) return value
  if (Array.isArray(value) || !isRecord(value)) return value
  const keys = [...new Set(paths.map(([key]) => String(key)))].filter((key) => child(value, key) !== undefined)
  const below = (key: string) => paths.filter(([first]) => first === key).map((path) => path.slice(1))
  return Object.fromEntries(keys.map((key) => [key, only(value[key], below(key))]))
}

/** An expression as a template that prints its value as JSON, which alone tells none from undefined. */
export const templateFor = (source: string): string =>
  `{% set result = ${source} %}{% if result is defined %}{{ result | tojson }}{% endif %}`

function render(source: string, reads: Path[], variables: Variables, jinja: Jinja): string {
  try {
    return jinja.render(source, only(variables, reads))
  } catch (error) {
    const absent = reads.find((path) => valueAt(variables, path) === undefined)
    throw absent && messageOf(error).startsWith('undefined value') ? missing(absent, variables) : error
  }
}

function interpolate(parts: (string | Lookup)[], variables: Variables, jinja: Jinja): string {
  let text = ''
  for (const part of parts) {
    const value = typeof part === 'string' ? part : (lookUp(part, variables) ?? required(part.path, variables))
    // How a list, a map or none is written is Jinja's to say.
    const plain = typeof value !== 'object' || typeof part === 'string'
    text += plain ? value : render(`{{ ${writeLookup(part)} }}`, [part.path], variables, jinja)
    if (text.length > maxValueLength) throw tooLarge()
  }
  return text
}

/** Undefined where the expression leads to nothing. */
export function evaluate(expression: Expression, variables: Variables, jinja: Jinja): unknown {
  switch (expression.form) {
    case 'lookup':
      return lookUp(expression.lookup, variables)
    case 'query':
      return inTime(() => query(expression.jsonPath, required(expression.path, variables)))
    case 'text':
      return interpolate(expression.parts, variables, jinja)
    case 'template':
      return render(expression.source, expression.reads, variables, jinja)
    case 'expression': {
      const json = render(templateFor(expression.source), expression.reads, variables, jinja)
      return json === '' ? undefined : JSON.parse(json)
    }
  }
}

/** As in Jinja and Python, an empty list or map is false. */
export const holds = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value)
