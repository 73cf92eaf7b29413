import { isDeepStrictEqual } from 'node:util'
import { isRecord } from '../../core/values.ts'
import type { Parameters } from '../workflow.ts'
import { type DisplayOptions, fieldsOf, groupsOf, type Property } from './description.ts'

/** What conditions can ask about a node besides its parameters: `@version`, `@tool` and `@feature`. */
export type Facts = Record<string, unknown>

type Comparison = (value: never, target: never) => boolean

const comparisons: Record<string, Comparison> = {
  eq: (value, target) => isDeepStrictEqual(value, target),
  not: (value, target) => !isDeepStrictEqual(value, target),
  gte: (value, target) => value >= target,
  lte: (value, target) => value <= target,
  gt: (value, target) => value > target,
  lt: (value, target) => value < target,
  between: (value: number, { from, to }: { from: number; to: number }) => value >= from && value <= to,
  includes: (value: unknown, part: string) => typeof value === 'string' && value.includes(part),
  startsWith: (value: unknown, part: string) => typeof value === 'string' && value.startsWith(part),
  endsWith: (value: unknown, part: string) => typeof value === 'string' && value.endsWith(part),
  regex: (value: unknown, pattern: string) => typeof value === 'string' && new RegExp(pattern).test(value),
  exists: (value: unknown) => value !== null && value !== undefined && value !== '',
}

/** Whether a value, or a list of them, meets one of a display option's conditions. */
export function meets(conditions: unknown[], value: unknown): boolean {
  if (Array.isArray(value) ? value.some((each) => conditions.includes(each)) : conditions.includes(value)) return true
  return conditions.some((condition) => typeof condition === 'object' && compares(Object(condition)._cnd, value))
}

function compares(test: Record<string, never> | undefined, value: unknown): boolean {
  for (const name in test) {
    const holds = (each: unknown) => comparisons[name]?.(each as never, test[name] as never) === true
    return !Array.isArray(value) ? holds(value) : value.length > 0 ? value.every(holds) : name === 'not'
  }
  return false
}

const isExpression = (value: unknown) => typeof value === 'string' && value[0] === '='
const isNested = ({ type }: Property) => type === 'collection' || type === 'fixedCollection'

const filterOptions = { caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 1 }

const byNameCache = new WeakMap<Property[], Map<string, Property[]>>()

function byName(properties: Property[]): Map<string, Property[]> {
  let names = byNameCache.get(properties)
  if (!names) {
    names = new Map()
    for (const property of properties) names.set(property.name, [...(names.get(property.name) ?? []), property])
    byNameCache.set(properties, names)
  }
  return names
}

/**
 * One level of a node's parameters as n8n reads it at run time: a property counts only while its display options
 * hold. Everything is worked out on demand, so asking about the few parameters that are set is cheap.
 */
export class View {
  readonly given: Parameters
  /** Every declaration at this level, shown or not. One name is often declared once for each operation. */
  readonly declared: Map<string, Property[]>
  readonly #facts: Facts
  readonly #root: View
  /** In a `collection`, a field that is left out has no value; elsewhere it has its default. */
  readonly #sparse: boolean
  #deciding: Map<string, unknown> | undefined
  #shown: Property[] | undefined

  constructor(properties: Property[], given: unknown, facts: Facts, root?: View, sparse = false) {
    this.given = isRecord(given) ? given : {}
    this.declared = byName(properties)
    this.#facts = facts
    this.#root = root ?? this
    this.#sparse = sparse
  }

  /** The declaration of that name which shows. */
  property(name: string): Property | undefined {
    const declared = this.declared.get(name)
    return declared?.length === 1 && !declared[0]?.displayOptions ? declared[0] : declared?.findLast(this.shows, this)
  }

  /** The properties that show, one for each name. */
  get shown(): Property[] {
    if (!this.#shown) {
      this.#shown = []
      for (const name of this.declared.keys()) {
        const property = this.property(name)
        if (property) this.#shown.push(property)
      }
    }
    return this.#shown
  }

  /** What was given, or else the default. Undefined for a parameter that does not show. */
  value(name: string): unknown {
    const property = this.property(name)
    return property && this.#valueOf(property)
  }

  /** Whether a property, a choice or a credential shows. */
  shows({ displayOptions }: { displayOptions?: DisplayOptions }): boolean {
    if (!displayOptions) return true
    const { show, hide } = displayOptions
    for (const key in show) {
      const value = this.#decider(key)
      // What an expression comes to is unknown, so n8n shows all that depends on it.
      if (Array.isArray(value) ? value.some(isExpression) : isExpression(value)) return true
      if (!meets(show[key] ?? [], value)) return false
    }
    for (const key in hide) {
      const value = this.#decider(key)
      if (!(Array.isArray(value) && value.length === 0) && meets(hide[key] ?? [], value)) return false
    }
    return true
  }

  /** The level inside a `collection`, or inside one entry of the named group of a `fixedCollection`. */
  inside(property: Property, given: unknown, group?: string): View {
    const fields = groupsOf(property).find(({ name }) => name === group)?.values ?? fieldsOf(property)
    return new View(fields, given, this.#facts, this.#root, property.type === 'collection')
  }

  /** The parameters that n8n would run with: defaults filled in and the rest dropped, at every depth. */
  resolved(names: Iterable<string> = this.declared.keys()): Parameters {
    const values: Parameters = {}
    for (const name of names) {
      const property = this.property(name)
      const value = property && this.#valueOf(property)
      if (property && value !== undefined) values[name] = this.#resolveInside(property, value)
    }
    return values
  }

  #resolveInside(property: Property, value: unknown): unknown {
    const many = property.typeOptions?.multipleValues
    if (property.type === 'collection') {
      if (this.given[property.name] === undefined) return many && !Array.isArray(value) ? [] : value
      return many ? value : this.inside(property, value).resolved()
    }
    if (property.type === 'filter' && isRecord(value) && isRecord(this.given[property.name])) {
      return {
        ...value,
        combinator: value.combinator ?? 'and',
        options: { ...filterOptions, ...Object(value.options) },
      }
    }
    if (property.type !== 'fixedCollection') return value
    const groups: Parameters = {}
    for (const { name } of groupsOf(property)) {
      const entry = isRecord(value) ? value[name] : undefined
      if (entry === undefined) continue
      const resolve = (each: unknown) => this.inside(property, each, name).resolved()
      const resolved = many ? [entry].flat().map(resolve) : resolve(entry)
      if (many || Object.keys(resolved).length > 0) groups[name] = resolved
    }
    return groups
  }

  #valueOf(property: Property): unknown {
    const { name, type } = property
    const given = Object.hasOwn(this.given, name) ? this.given[name] : undefined
    if (given === undefined) {
      if (this.#sparse) return undefined
      const isLocator = type === 'resourceLocator' && isRecord(property.default)
      return isLocator ? { __rl: true, ...(property.default as object) } : property.default
    }
    if (given === null && !['boolean', 'number', 'options', 'resourceLocator'].includes(type)) return property.default
    const isPlainText = property.noDataExpression && isExpression(given) && !String(given).includes('$fromAI')
    return isPlainText ? String(given).slice(1) : given
  }

  /** The value that a condition sees. It is not `value`: a name that is declared once counts even while hidden. */
  #decider(key: string): unknown {
    if (key[0] === '@') return this.#facts[key]
    this.#deciding ??= new Map()
    const known = this.#deciding.get(key)
    if (known !== undefined || this.#deciding.has(key)) return known
    if (key[0] === '/') return this.#root.#decider(key.slice(1))
    // Set first, as two declarations may each depend on the other.
    this.#deciding.set(key, undefined)
    const path = key.includes('.') ? key.split('.') : undefined
    const name = path?.shift() ?? key
    const declared = this.declared.get(name)
    const property = declared?.length === 1 ? declared[0] : this.property(name)
    let value = property && !isNested(property) ? this.#valueOf(property) : undefined
    if (path) for (const step of path) value = isRecord(value) ? value[step] : undefined
    if (isRecord(value) && value.__rl) value = value.value
    this.#deciding.set(key, value)
    return value
  }
}
