import { isRecord } from '../../core/values.ts'
import { maxDepth } from '../../platform/limits.ts'
import { groupsOf, type Property } from '../catalog/description.ts'
import type { View } from '../catalog/view.ts'
import type { Node } from './analysis.ts'
import { type Path, type Place, within } from './rule.ts'

/** One value at any depth of a node's parameters. There are many, so each field is declared and set only once. */
export class Value<T = unknown> implements Place {
  declare readonly node: Node
  declare readonly parent: Value | undefined
  /** The object or list that holds it. */
  declare readonly holder: Record<string | number, unknown>
  declare readonly key: string | number
  declare readonly value: T
  declare readonly depth: number
  /** Its own declaration. What stands inside a filter, a locator, a mapper or plain JSON has none. */
  declare property: Property | undefined
  /** The nearest declaration, its own or one above it. Nodes that the catalogue lacks have none. */
  declare owner: Property | undefined
  /** The level that declares `owner`, to ask for the values beside it. */
  declare view: View | undefined

  constructor(node: Node, parent: Value | undefined, holder: object, key: string | number) {
    this.node = node
    this.parent = parent
    this.holder = holder as Value['holder']
    this.key = key
    this.value = this.holder[key] as T
    this.depth = parent ? parent.depth + 1 : 1
    this.property = undefined
    this.owner = parent?.owner
    this.view = parent?.view
  }

  get path(): Path {
    return [...(this.parent?.path ?? [...this.node.path, 'parameters']), this.key]
  }

  set(value: unknown): void {
    this.holder[this.key] = value
  }
}

/** A value that has a declaration of its own. */
export type Declared = Value & { property: Property; view: View }

/** One object of declared parameters: a node's own, a collection, or an entry of a fixed collection. */
export interface Level {
  node: Node
  view: View
  /** The object as a value. The node's own level has none. */
  at: Value | undefined
}

export const placeOf = ({ node, at }: Level): Place => at ?? within(node, 'parameters')

/** By the type of a property, the keys inside it that hold nothing of the user's, from its own level down. */
const bookkeeping = new Map([
  ['resourceMapper', [['schema', 'mappingMode']]],
  ['resourceLocator', [['mode', 'cachedResultName', 'cachedResultUrl', '__regex']]],
  ['workflowSelector', [['mode', 'cachedResultName', 'cachedResultUrl']]],
  ['filter', [['options', 'combinator'], [], ['id', 'operator']]],
  ['assignmentCollection', [[], [], ['id', 'type']]],
])

export function addTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}

/** One walk over the parameters of all enabled nodes, which follows their descriptions as n8n does. */
export class Parameters {
  /** All the text that n8n reads, at any depth. */
  readonly texts: Value<string>[] = []
  /** What n8n drops, as its level does not declare it or does not show it. `view` is that level. */
  readonly ignored: { value: Value; level: Level }[] = []
  readonly levels: Level[] = []
  readonly #byType = new Map<string, Value[]>()

  constructor(nodes: Node[]) {
    for (const node of nodes) {
      if (node.view) this.#level({ node, view: node.view, at: undefined })
      else for (const key of Object.keys(node.parameters)) this.#plain(new Value(node, undefined, node.parameters, key))
    }
  }

  /** The values whose own declaration has this type, such as `filter`. */
  ofType(type: string): Declared[] {
    return (this.#byType.get(type) ?? []) as never
  }

  #level(level: Level): void {
    const { node, view, at } = level
    this.levels.push(level)
    for (const key in view.given) {
      const value = new Value(node, at, view.given, key)
      if (value.value === undefined) continue
      const property = view.property(key)
      value.view = view
      value.property = value.owner = property
      if (!property) {
        this.ignored.push({ value, level })
        continue
      }
      addTo(this.#byType, property.type, value)
      if (property.type === 'collection') this.#entries(value, property, view)
      else if (property.type === 'fixedCollection') this.#groups(value, property, view)
      else this.#plain(value)
    }
  }

  #groups(value: Value, property: Property, view: View): void {
    const given = value.value
    if (!isRecord(given)) return
    for (const { name } of groupsOf(property)) {
      if (given[name]) this.#entries(new Value(value.node, value, given, name), property, view, name)
    }
  }

  #entries(value: Value, property: Property, view: View, group?: string): void {
    const { node, value: given } = value
    if (!property.typeOptions?.multipleValues) {
      // A collection has no defaults, so an empty one holds nothing to check.
      if (!isRecord(given) || (!group && Object.keys(given).length === 0)) return
      this.#level({ node, at: value, view: view.inside(property, given, group) })
    } else if (Array.isArray(given)) {
      given.forEach((entry, index) => {
        if (!isRecord(entry)) return
        this.#level({ node, at: new Value(node, value, given, index), view: view.inside(property, entry, group) })
      })
    }
  }

  #plain(value: Value, skipped?: string[][], level = 0): void {
    const given = value.value as Value['holder'] | string
    if (typeof given === 'string') this.texts.push(value as Value<string>)
    if (typeof given !== 'object' || given === null || value.depth > maxDepth) return
    const plan = value.property ? bookkeeping.get(value.property.type) : skipped
    const isList = Array.isArray(given)
    for (const key in given) {
      const kind = typeof given[key]
      if ((kind !== 'string' && kind !== 'object') || plan?.[level]?.includes(key)) continue
      this.#plain(new Value(value.node, value, given, isList ? Number(key) : key), plan, level + 1)
    }
  }
}
