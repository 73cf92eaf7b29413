import { isRecord } from '../../core/values.ts'
import type { Parameters } from '../workflow.ts'
import type { CredentialSlot, NodeDescription, OutputSchema, Port } from './description.ts'
import { formula } from './formula.ts'
import { type Facts, meets, View } from './view.ts'

/** Output schemas by their path in a `__schema__` folder, such as `v2.3.0/message/post`. */
export type Schemas = Record<string, OutputSchema>

/** A node's parameters, or the view of them that the caller has already. */
type Given = Parameters | View

type Ports = (parameters: Given) => Port[] | undefined

const asPorts = (list: unknown[], names: string[] = []): Port[] =>
  list.map((each, at) => {
    const port = (isRecord(each) ? each : { type: each }) as unknown as Port
    const name =
      isRecord(port.displayName) || Array.isArray(port.displayName) ? '' : (port.displayName ?? names[at] ?? '')
    return { ...port, type: String(port.type), displayName: String(name) || undefined }
  })

/** One version of one node type. The catalogue hands out the same object each time, so it can key a WeakMap. */
export class NodeType {
  /** The full name. */
  readonly type: string
  readonly version: number
  readonly description: NodeDescription
  /** Whether it starts a workflow. */
  readonly isTrigger: boolean
  readonly #facts: Facts
  readonly #schemas: () => Schemas
  readonly #inputs: Ports
  readonly #outputs: Ports

  constructor(description: NodeDescription, version: number, schemas: () => Schemas) {
    this.type = description.name
    this.version = version
    this.description = description
    this.isTrigger = description.group.includes('trigger')
    const features = Object.entries(description.features ?? {}).filter(([, when]) => meets(when['@version'], version))
    this.#facts = {
      '@version': version,
      '@tool': this.type.endsWith('Tool'),
      '@feature': features.map(([name]) => name),
    }
    this.#schemas = schemas
    this.#inputs = this.#ports(description.inputs, description.inputNames)
    this.#outputs = this.#ports(description.outputs, description.outputNames)
  }

  /** Which properties show, and with which values, for these parameters. */
  view(parameters: unknown): View {
    if (parameters instanceof View) return parameters
    return new View(this.description.properties, parameters, this.#facts)
  }

  /** The credentials that apply, those that HTTP Request and its like choose by a parameter included. */
  credentials(parameters: Given): CredentialSlot[] {
    const view = this.view(parameters)
    const slots = this.description.credentials?.filter(view.shows, view) ?? []
    for (const name of [view.value('nodeCredentialType'), view.value('genericAuthType')]) {
      if (typeof name === 'string' && /^[^=]/.test(name)) slots.push({ name, required: true })
    }
    return slots
  }

  /** Inputs of every kind; a link's index counts within its kind. Undefined where they cannot be worked out. */
  inputs(parameters: Given): Port[] | undefined {
    return this.#inputs(parameters)
  }

  /** As `inputs`, with the error output that `onError: continueErrorOutput` adds. */
  outputs(parameters: Given, onError?: string): Port[] | undefined {
    const ports = this.#outputs(parameters)
    if (!ports || onError !== 'continueErrorOutput') return ports
    const regular = ports.length === 1 ? ports.map((port) => ({ ...port, displayName: 'Success' })) : ports
    return [...regular, { type: 'main', displayName: 'Error', category: 'error' }]
  }

  /**
   * n8n's schema of one output item for this resource and operation, from the nearest version of the same major one.
   * The schemas were drawn from sample runs: they list fields that occur, and an item may have more.
   */
  outputSchema(parameters: Given): OutputSchema | undefined {
    const view = this.view(parameters)
    const chosen = [view.value('resource'), view.value('operation')]
      .filter((part) => part && typeof part === 'string')
      .join('/')
    const name = chosen || (view.value('hasOutputParser') ? 'output.with-parser' : 'output')
    const distance = (path: string) => Math.abs(Number.parseFloat(path.slice(1)) - this.version)
    const schemas = this.#schemas()
    const [nearest] = Object.keys(schemas)
      .filter((path) => path.startsWith(`v${Math.floor(this.version)}.`) && path.slice(path.indexOf('/') + 1) === name)
      .sort((a, b) => distance(a) - distance(b))
    return nearest ? schemas[nearest] : undefined
  }

  #ports(declared: NodeDescription['inputs'], names?: string[]): Ports {
    if (typeof declared !== 'string') {
      const ports = asPorts(declared, names)
      return () => ports
    }
    const run = formula(declared)
    const read = [...new Set(declared.match(/\w+/g))].filter((word) =>
      this.description.properties.some(({ name }) => name === word),
    )
    // Most nodes of a type agree on the few parameters that decide their ports.
    const known = new Map<string, Port[] | undefined>()
    return (parameters) => {
      const $parameter = this.view(parameters).resolved(read)
      const key = JSON.stringify($parameter)
      if (known.has(key)) return known.get(key)
      const result = run({ $parameter, $nodeVersion: this.version })
      const ports = Array.isArray(result) ? asPorts(result, names) : undefined
      if (key.length < 500 && known.size < 200) known.set(key, ports)
      return ports
    }
  }
}
