import type { CredentialType, NodeDescription } from './description.ts'
import { NodeType, type Schemas } from './node-type.ts'
import type { Entry, Index } from './store.ts'
import { variants } from './tools.ts'

/** The packages that every n8n has. Where both use a short name, the first has it unless its node is retired. */
export const builtInPackages = ['n8n-nodes-base', '@n8n/n8n-nodes-langchain']

const packageOf = (type: string) => type.slice(0, Math.max(0, type.lastIndexOf('.')))
const lastPart = (type: string) => type.slice(type.lastIndexOf('.') + 1)

/** Whether a full type name belongs to n8n itself, and not to a community package. */
export const isBuiltIn = (type: string): boolean => builtInPackages.includes(packageOf(type))

interface Known {
  entry: Entry
  index: Index
  versions?: number[]
  nodes?: Map<number, NodeType>
  descriptions?: NodeDescription[]
  schemas?: Schemas
}

/** Every node type of one n8n release, and any community nodes. A type is decoded when it is first asked for. */
export class Catalog {
  /** The n8n release that it describes, or undefined where the user's own files stand in for the download. */
  readonly release: string | undefined
  readonly #indexes: Index[]
  readonly #known = new Map<string, Known>()
  #shortNames: Map<string, string> | undefined
  #credentialTypes: Map<string, CredentialType> | undefined

  /** A later index outranks an earlier one. */
  constructor(indexes: Index[], release?: string) {
    this.release = release
    this.#indexes = indexes
    for (const index of indexes) {
      for (const [type, entry] of Object.entries(index.header.types)) this.#known.set(type, { entry, index })
    }
  }

  /** Differs between any two catalogues, so it can name what is derived from one. */
  get id(): string {
    return this.#indexes.map(({ name }) => name).join('+')
  }

  /** Full names, tool variants included. */
  get types(): string[] {
    return [...this.#known.keys()]
  }

  /** By name. */
  get credentialTypes(): Map<string, CredentialType> {
    this.#credentialTypes ??= new Map(
      this.#indexes
        .flatMap((index) => index.read<CredentialType[]>(index.header.credentials))
        .map((each) => [each.name, each]),
    )
    return this.#credentialTypes
  }

  /** Whether this exact full name exists. */
  has(type: string): boolean {
    return this.#known.has(type)
  }

  /** The full name for a full or short one, in any letter case: `slack`, `gmailTool`, `nodes-base.httpRequest`. */
  resolve(name: string): string | undefined {
    if (this.#known.has(name)) return name
    this.#shortNames ??= this.#listShortNames()
    return this.#shortNames.get(name.toLowerCase())
  }

  /** The shortest name that resolves to this type. A community node keeps its package. */
  shortName(type: string): string {
    return isBuiltIn(type) && this.resolve(lastPart(type)) === type ? lastPart(type) : type
  }

  /** In rising order; none for an unknown type. */
  versions(type: string): number[] {
    const known = this.#known.get(type)
    if (!known) return []
    known.versions ??= [...new Set(known.entry.parts.flatMap((part) => part.versions))].sort((a, b) => a - b)
    return known.versions
  }

  /** The version that n8n's editor gives a new node. */
  defaultVersion(type: string): number | undefined {
    return this.#known.get(type)?.entry.defaultVersion
  }

  /** Undefined where the full name or the version does not exist. */
  node(type: string, version = this.defaultVersion(type)): NodeType | undefined {
    const known = this.#known.get(type)
    if (!known || version === undefined) return undefined
    return known.nodes?.get(version) ?? this.#decode(known, version)
  }

  #decode(known: Known, version: number): NodeType | undefined {
    const { entry, index } = known
    const at = entry.parts.findIndex(({ versions }) => versions.includes(version))
    const part = entry.parts[at]
    if (!part) return undefined
    const derive = entry.variant ? variants[entry.variant].derive : (same: NodeDescription) => same
    known.descriptions ??= []
    known.descriptions[at] ??= derive(index.read(part.span))
    const node = new NodeType(known.descriptions[at], version, () => {
      known.schemas ??= entry.schemas ? index.read<Schemas>(entry.schemas) : {}
      return known.schemas
    })
    known.nodes ??= new Map()
    known.nodes.set(version, node)
    return node
  }

  #listShortNames(): Map<string, string> {
    const names = new Map<string, string>()
    const rank = (type: string) =>
      (isBuiltIn(type) ? builtInPackages.indexOf(packageOf(type)) : 4) + (this.#known.get(type)?.entry.hidden ? 2 : 0)
    for (const type of this.#known.keys()) {
      const lower = type.toLowerCase()
      const rival = names.get(lastPart(lower))
      if (!rival || rank(type) < rank(rival)) names.set(lastPart(lower), type)
      names.set(lower, type).set(lower.replace(/^(@n8n\/)?n8n-/, ''), type)
    }
    return names
  }
}
