import { groupsOf, isRecord, type Property } from '../catalog/description.ts'
import type { View } from '../catalog/view.ts'
import type { Node } from './analysis.ts'
import { type Path, type Place, within } from './rule.ts'

/** Parameters nested deeper than this are not read, and draw a finding. */
export const maxDepth = 64

/** One value at any depth of a node's parameters. */
export class Value<T = unknown> implements Place {
  readonly node: Node
  readonly parent: Value | undefined
  /** The object or list that holds it. */
  readonly holder: Record<string | number, unknown>
  readonly key: string | number
  readonly value: T
  readonly depth: number
  /** Its own declaration. What stands inside a filter, a locator, a mapper or plain JSON has none. */
  property: Property | undefined
  /** The nearest declaration, its own or one above it. Nodes that the catalogue lacks have none. */
  owner: Property | undefined
  /** The level that declares `owner`, to ask for the values beside it. */
  view: View | undefined

  constructor(node: Node, parent: Value | undefined, holder: object, key: string | number) {
    this.node = node
    this.parent = parent
    this.holder = holder as Value['holder']
    this.key = key
    this.value = this.holder[key] as T
    this.depth = parent ? parent.depth + 1 : 1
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

/** What only the editor reads, by the type of the property that holds it. */
const editorOnly = new Map([
  ['resourceMapper', ['schema']],
  ['resourceLocator', ['cachedResultName', 'cachedResultUrl', '__regex']],
  ['workflowSelector', ['cachedResultName', 'cachedResultUrl']],
])

/** One walk over the parameters of all enabled nodes, which follows their descriptions as n8n does. */
export class Parameters {
  /** All that n8n reads, objects and lists included, each before what it holds. */
  readonly values: Value[] = []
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
    for (const key of Object.keys(view.given)) {
      const value = new Value(node, at, view.given, key)
      if (value.value === undefined) continue
      const property = view.property(key)
      value.view = view
      value.property = value.owner = property
      if (!property) {
        this.ignored.push({ value, level })
        continue
      }
      const alike = this.#byType.get(property.type)
      if (alike) alike.push(value)
      else this.#byType.set(property.type, [value])
      if (property.type === 'collection' || property.type === 'fixedCollection') this.#nested(value, property, view)
      else this.#plain(value)
    }
  }

  #nested(value: Value, property: Property, view: View): void {
    const { node, value: given } = value
    const enter = (entries: Value, group?: string) => {
      const many = property.typeOptions?.multipleValues
      const list = Array.isArray(entries.value) ? entries.value : []
      for (const at of many ? list.map((_, index) => new Value(node, entries, list, index)) : [entries]) {
        if (isRecord(at.value)) this.#level({ node, at, view: view.inside(property, at.value, group) })
      }
    }
    this.values.push(value)
    if (property.type === 'collection') enter(value)
    else if (isRecord(given)) {
      for (const { name } of groupsOf(property)) {
        if (Object.hasOwn(given, name)) enter(new Value(node, value, given, name), name)
      }
    }
  }

  #plain(value: Value): void {
    const given = value.value
    this.values.push(value)
    if (typeof given === 'string') this.texts.push(value as Value<string>)
    if (typeof given !== 'object' || given === null || value.depth > maxDepth) return
    const skipped = value.property && editorOnly.get(value.property.type)
    for (const key of Array.isArray(given) ? given.keys() : Object.keys(given)) {
      if (!skipped?.includes(key as string)) this.#plain(new Value(value.node, value, given, key))
    }
  }
}
