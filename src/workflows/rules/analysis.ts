import { isRecord } from '../../core/values.ts'
import { builtInPackages, type Catalog } from '../catalog/catalog.ts'
import type { Port } from '../catalog/description.ts'
import type { NodeType } from '../catalog/node-type.ts'
import type { View } from '../catalog/view.ts'
import type { Parameters as Given, WorkflowNode } from '../workflow.ts'
import { reachOf } from './reach.ts'
import type { Path, Place } from './rule.ts'
import { addTo, Parameters } from './values.ts'

type Json = Record<string, unknown>

/** A node, with all that rules ask about it. Its fields are sound however malformed `data` is. */
export class Node implements Place {
  readonly node: Node = this
  /** The node as it was given. Fixes change this. */
  readonly data: Json & Partial<Record<keyof WorkflowNode, unknown>>
  /** Its position in the workflow's list. */
  readonly index: number
  readonly name: string
  readonly type: string
  /** The type less `n8n-nodes-base.`, as in `httpRequest`, or with `ai.` for n8n's AI package, as in `ai.agent`. */
  readonly kind: string
  readonly version: number
  readonly disabled: boolean
  readonly parameters: Given
  /** Undefined where the catalogue lacks the type or the version. */
  readonly spec: NodeType | undefined
  readonly view: View | undefined
  /** The links that bring items, and those that take them away. */
  readonly incoming: Link[] = []
  readonly outgoing: Link[] = []
  /** The AI links from its sub-nodes, and those to the nodes that use it. */
  readonly attached: Link[] = []
  readonly attachedTo: Link[] = []
  #inputs: Port[] | undefined
  #outputs: Port[] | undefined

  constructor(data: Json, index: number, catalog: Catalog) {
    this.data = data
    this.index = index
    this.name = typeof data.name === 'string' ? data.name : ''
    this.type = typeof data.type === 'string' ? data.type : ''
    this.kind = kindOf(this.type)
    this.version = typeof data.typeVersion === 'number' ? data.typeVersion : Number.NaN
    this.disabled = data.disabled === true
    this.parameters = isRecord(data.parameters) ? data.parameters : {}
    this.spec = catalog.node(this.type, this.version)
    this.view = this.spec?.view(this.parameters)
  }

  get path(): Path {
    return ['nodes', this.index]
  }

  /** A top-level parameter as n8n reads it: its default if left out, and undefined if it does not show. */
  get(name: string): unknown {
    return this.view ? this.view.value(name) : this.parameters[name]
  }

  /** A node that the catalogue lacks is taken for a trigger by its name. */
  get isTrigger(): boolean {
    return this.spec?.isTrigger ?? /trigger|\.webhook$/i.test(this.type)
  }

  /** Ports of every kind, or undefined where they are unknown. */
  get inputs(): Port[] | undefined {
    this.#inputs ??= this.spec?.inputs(this.view as View)
    return this.#inputs
  }

  get outputs(): Port[] | undefined {
    this.#outputs ??= this.spec?.outputs(this.view as View, this.data.onError as string)
    return this.#outputs
  }
}

const [base, ai] = builtInPackages.map((name) => `${name}.`) as [string, string]

function kindOf(type: string): string {
  if (type.startsWith(base)) return type.slice(base.length)
  return type.startsWith(ai) ? `ai.${type.slice(ai.length)}` : `?${type}`
}

/** A well-formed link between two nodes that exist. As a place, it belongs to the node that it leaves. */
export interface Link extends Place {
  from: Node
  output: number
  to: Node
  input: number
  /** `main`, or the kind of AI attachment, which runs from the sub-node to the node that uses it. */
  type: string
  /** The entry in `connections`. */
  data: Json
}

/** The table of which node leads to which grows with the square of this. */
export const maxNodes = 10_000

const entriesOf = (value: unknown) => (isRecord(value) ? Object.entries(value) : [])
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** What rules share about one workflow. Each costly part is worked out once, when it is first asked for. */
export class Analysis {
  /** The workflow as it was given. Fixes change this. */
  readonly data: Json
  readonly catalog: Catalog
  /** Every node, sticky notes and disabled nodes included. */
  readonly all: Node[] = []
  /** The nodes that can run. */
  readonly nodes: Node[]
  readonly byName = new Map<string, Node>()
  readonly links: Link[] = []
  /** The links to a name that no node has. */
  readonly dangling: (Place & { to: string; data: Json })[] = []
  readonly #derived = new Map<unknown, unknown>()

  constructor(data: Json, catalog: Catalog) {
    this.data = data
    this.catalog = catalog
    const listed = listOf(data.nodes)
    for (const [index, each] of listed.length > maxNodes ? [] : listed.entries()) {
      if (isRecord(each)) this.all.push(new Node(each, index, catalog))
    }
    for (const node of this.all) if (node.name) this.byName.set(node.name, node)
    this.nodes = this.all.filter(({ disabled, kind }) => !disabled && kind !== 'stickyNote')
    for (const [name, kinds] of entriesOf(data.connections)) {
      const from = this.byName.get(name)
      if (from) for (const [type, outputs] of entriesOf(kinds)) this.#link(from, type, listOf(outputs))
    }
  }

  /** Works something out once for this workflow, however many rules ask. `derive` is the key, so it is no closure. */
  once<T>(derive: (workflow: Analysis) => T): T {
    if (!this.#derived.has(derive)) this.#derived.set(derive, derive(this))
    return this.#derived.get(derive) as T
  }

  get parameters(): Parameters {
    return this.once(walk)
  }

  /** The nodes of a kind that can run. */
  ofKind(kind: string): Node[] {
    return this.once(byKind).get(kind) ?? []
  }

  /** Whether items can flow from one node to another. A sub-node counts as the nodes that use it. */
  isUpstream(earlier: Node, later: Node): boolean {
    return this.once(itemFlow)(earlier.index, later.index)
  }

  /** Whether both are on one cycle of links. */
  inOneLoop(a: Node, b: Node): boolean {
    return this.isUpstream(a, b) && this.isUpstream(b, a)
  }

  /** The nodes in the flow of items that a sub-node serves, at any depth. Any other node is its own host. */
  hostsOf(node: Node): Node[] {
    if (node.attachedTo.length === 0) return [node]
    return [...spread([node], ({ attachedTo }) => attachedTo.map(({ to }) => to))].filter(
      ({ attachedTo }) => attachedTo.length === 0,
    )
  }

  #link(from: Node, type: string, outputs: unknown[]): void {
    outputs.forEach((targets, output) => {
      listOf(targets).forEach((data, at) => {
        if (!isRecord(data) || typeof data.node !== 'string') return
        const path = ['connections', from.name, type, output, at]
        const to = this.byName.get(data.node)
        if (!to) {
          this.dangling.push({ node: from, path, to: data.node, data })
          return
        }
        const input = typeof data.index === 'number' ? data.index : 0
        const link = { node: from, path, from, output, to, input, type, data }
        this.links.push(link)
        ;(type === 'main' ? from.outgoing : from.attachedTo).push(link)
        ;(type === 'main' ? to.incoming : to.attached).push(link)
      })
    })
  }
}

/** These nodes, and all that `next` leads to from them. */
export function spread(from: Iterable<Node>, next: (node: Node) => Node[]): Set<Node> {
  const found = new Set(from)
  for (const node of found) for (const other of next(node)) found.add(other)
  return found
}

function byKind({ nodes }: Analysis): Map<string, Node[]> {
  const kinds = new Map<string, Node[]>()
  for (const node of nodes) addTo(kinds, node.kind, node)
  return kinds
}

const walk = ({ nodes }: Analysis) => new Parameters(nodes)

/** Each node is two vertices: items arrive at its index, where its sub-nodes see them too, and leave from the other. */
function itemFlow({ all, links }: Analysis): (earlier: number, later: number) => boolean {
  const size = (all.at(-1)?.index ?? 0) + 1
  const next: number[][] = []
  for (let vertex = 0; vertex < 2 * size; vertex++) next.push(vertex < size ? [vertex + size] : [])
  for (const { from, to, type } of links) {
    if (type === 'main') next[from.index + size]?.push(to.index)
    else next[to.index]?.push(from.index)
  }
  const reaches = reachOf(next)
  return (earlier, later) => reaches(earlier + size, later)
}
