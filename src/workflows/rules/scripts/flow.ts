import { isRecord } from '../../../core/values.ts'
import { readSnippet } from '../../script/infer.ts'
import { knownOutputs, schemaShape } from '../../script/outputs.ts'
import { isExpression, parseScript, type ScriptKind, type Snippet } from '../../script/parse.ts'
import type { Reading } from '../../script/reading.ts'
import { anyOf, derived, either, type Shape, text, unknown, withField } from '../../script/shape.ts'
import type { Place, Surroundings } from '../../script/variables.ts'
import type { Analysis, Link, Node } from '../analysis.ts'
import type { Value } from '../values.ts'

/** A snippet that parses, with what it comes to. */
export type Read = Snippet & Reading

interface Parsed {
  kind: ScriptKind
  snippets: Snippet[]
  read: Read[]
}

/** A parameter that holds JavaScript. */
export interface Script extends Parsed {
  value: Value<string>
  place: Place
}

/** Nodes evaluate the expressions in these editors themselves, with or without a leading `=`. */
export const resolvesItself = ({ node, property }: Value): boolean =>
  property?.typeOptions?.editor === 'sqlEditor' ||
  (property?.typeOptions?.editor === 'htmlEditor' && !!property.noDataExpression && node.kind !== 'emailSend')

const modeOf = (node: Node): Place => (node.get('mode') === 'runOnceForEachItem' ? 'each-item' : 'all-items')

function placeOf(value: Value<string>): Place | undefined {
  const { node, key, depth } = value
  if (depth === 1 && key === 'jsCode' && node.kind === 'code') return modeOf(node)
  if (depth === 1 && key === 'jsCode' && node.kind === 'ai.toolCode') return 'tool'
  if (depth === 1 && key === 'functionCode' && node.spec) return node.kind === 'function' ? 'function' : 'function-item'
  if (!value.value.includes('{{')) return undefined
  return resolvesItself(value) || (isExpression(value.value) && !value.property?.noDataExpression)
    ? 'expression'
    : undefined
}

// Further up than this, shapes are taken as unknown, so that a long chain cannot overflow the call stack.
const maxDistance = 150

/** The shape of the items on each link, and each script read against the items that it sees. */
class Flow {
  readonly #workflow: Analysis
  readonly #outputs = new Map<Node, Shape>()
  readonly #inputs = new Map<Node, Shape>()
  readonly #read = new Map<Node, Map<string, Parsed>>()
  #distance = 0
  readonly scripts: Script[] = []

  constructor(workflow: Analysis) {
    this.#workflow = workflow
    for (const value of workflow.parameters.texts) {
      const place = placeOf(value)
      if (!place) continue
      this.scripts.push({ value, place, ...this.#script(value.node, value.value, place) })
    }
  }

  /** The items that a node gets. A sub-node sees those of the node that uses it, and a tool its arguments too. */
  input(node: Node): Shape {
    return this.#once(this.#inputs, node, () => {
      if (node.attachedTo.length === 0) return this.#onLinks(node.incoming)
      const hosts = anyOf(node.attachedTo.map(({ to }) => this.input(to)))
      return node.attachedTo.some(({ type }) => type === 'ai_tool') ? derived(hosts) : hosts
    })
  }

  /** The items that a node gives, on any of its regular outputs. */
  output(node: Node): Shape {
    return this.#once(this.#outputs, node, () => {
      if (node.disabled) return this.input(node)
      const made = this.#made(node) ?? { source: node.name }
      if (node.data.onError !== 'continueRegularOutput' && !node.data.continueOnFail) return made
      return withField(either(made, this.input(node)), ['error'], unknown)
    })
  }

  #once(known: Map<Node, Shape>, node: Node, work: () => Shape): Shape {
    const earlier = known.get(node)
    if (earlier) return earlier
    // On a loop, a node's shape would depend on itself.
    known.set(node, { source: node.name })
    if (this.#distance++ < 2 * maxDistance) known.set(node, work())
    this.#distance--
    return known.get(node) ?? unknown
  }

  #onLinks(links: Link[]): Shape {
    return anyOf(links.map((link) => this.#onLink(link)))
  }

  #onLink({ from, output }: Link): Shape {
    if (from.data.onError === 'continueErrorOutput' && output === (from.outputs?.length ?? 2) - 1)
      return { source: from.name }
    if (from.kind !== 'splitInBatches' || from.version < 2 || (from.get('options') as { reset?: unknown })?.reset) {
      return this.output(from)
    }
    // A loop hands out the items that came first, and ends with those that its body sent back.
    const isDone = from.outputs?.[output]?.displayName === 'done'
    return this.#onLinks(from.incoming.filter((link) => this.#workflow.isUpstream(from, link.from) === isDone))
  }

  #made(node: Node): Shape | undefined {
    const { name, version, view, kind } = node
    const { pinData } = this.#workflow.data
    if (!view || node.attachedTo.length > 0) return undefined
    if (kind === 'manualTrigger' && isRecord(pinData) && Object.hasOwn(pinData, name)) return undefined
    if (kind === 'code') return this.#returned(node)
    const input = () => this.input(node)
    const known = knownOutputs.get(kind)?.({
      name,
      version,
      view,
      input,
      shapeOf: (value) => this.#shapeOf(node, value),
    })
    if (known) return known
    const schema = node.spec?.outputSchema(view)
    return schema && schemaShape(schema, name)
  }

  #returned(node: Node): Shape | undefined {
    const code = node.get('jsCode')
    if (typeof code !== 'string') return undefined
    const [read] = this.#script(node, code, modeOf(node)).read
    const items = (read?.returns ?? [])
      .filter(({ node }) => node.type !== 'ArrayExpression' || node.elements.length > 0)
      .map(({ shape }) => (shape.type === 'array' ? (shape.element ?? unknown) : shape))
    // An item that came in may have been changed in place, so only what is written out in full is known.
    const json = anyOf(
      items.map((item) => (item.label || !item.complete ? unknown : (item.fields?.get('json') ?? item))),
    )
    if (!json.complete || json.source !== undefined || json.fields?.has('binary')) return undefined
    return {
      ...json,
      source: node.name,
      fields: new Map([...(json.fields ?? [])].map(([key, shape]) => [key, stored(shape, node)])),
    }
  }

  #shapeOf(node: Node, value: unknown): Shape {
    if (typeof value !== 'string') return unknown
    if (!isExpression(value)) return text
    const { read } = this.#script(node, value, 'expression')
    const [first] = read
    if (first?.start === 3 && first.end >= value.length - 2)
      return first.value.type === 'date' ? derived(first.value) : first.value
    return { type: 'string', source: read.find(({ value }) => value.source && value.type !== 'number')?.value.source }
  }

  #script(node: Node, source: string, place: Place): Parsed {
    const own = this.#read.get(node) ?? new Map<string, Parsed>()
    this.#read.set(node, own)
    const earlier = own.get(source)
    if (earlier) return earlier
    const output = (name: string) => {
      const other = this.#workflow.byName.get(name)
      return other ? this.output(other) : unknown
    }
    const around = { place, input: () => this.input(node), output }
    const kind = place === 'expression' ? place : 'code'
    const snippets = parseScript(source, kind)
    const read = snippets.flatMap((snippet) => readOrMark(snippet, source, around) ?? [])
    own.set(source, { kind, snippets, read })
    return { kind, snippets, read }
  }
}

export function readOrMark(snippet: Snippet, source: string, around: Surroundings): Read | undefined {
  const { tree, start, end } = snippet
  try {
    return tree && Object.assign(readSnippet(tree, source.slice(start, end), around), snippet)
  } catch (error) {
    // The parser takes a chain of any length, and walking it takes the call stack.
    if (!(error instanceof RangeError)) throw error
    snippet.error = { message: 'It nests too deeply', at: start }
    return undefined
  }
}

/** What Code returns goes through JSON, and may have been changed on the way, so only its simple types are kept. */
const stored = ({ type, source }: Shape, node: Node): Shape => ({
  type: type === 'string' || type === 'number' || type === 'boolean' ? type : undefined,
  source: source ?? node.name,
})

const build = (workflow: Analysis) => new Flow(workflow)

export const flowOf = (workflow: Analysis): Flow => workflow.once(build)
