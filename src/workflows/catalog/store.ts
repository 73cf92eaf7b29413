import { closeSync, openSync, readSync } from 'node:fs'
import { basename } from 'node:path'
import { FlowjigError } from '../../core/errors.ts'
import { writeFile } from '../../platform/files.ts'
import type { CredentialType, NodeDescription } from './description.ts'
import type { Schemas } from './node-type.ts'
import { type Variant, variants } from './tools.ts'

/** Part of an index's file name, so that no Flowjig opens an index in another's format. */
export const indexFormat = 1

/** All that a package or a nodes.json says. */
export interface Contents {
  nodes: NodeDescription[]
  credentials: CredentialType[]
  /** By full type name. */
  schemas: Record<string, Schemas>
}

type Span = [offset: number, length: number]

/** What is known of a type before it is decoded. */
export interface Entry {
  /** One description serves several versions. */
  parts: { versions: number[]; span: Span }[]
  defaultVersion: number
  hidden?: true
  variant?: Variant
  schemas?: Span
}

interface Header {
  types: Record<string, Entry>
  credentials: Span
}

/** What only the editor and the engine use would otherwise be parsed on every first look-up. */
const unused = new Set(['routing', 'builderHint', 'iconUrl', 'icon', 'hint', 'subtitle', 'triggerPanel', 'resources'])

/** Writes an index: the header's length, the header, then pieces of JSON that are read one at a time. */
export function writeIndex(path: string, { nodes, credentials, schemas }: Contents): void {
  const pieces: Buffer[] = []
  let size = 0
  const add = (json: string): Span => {
    const length = (pieces[pieces.push(Buffer.from(json)) - 1] as Buffer).length
    size += length
    return [size - length, length]
  }
  const types = new Map<string, Entry>()
  const declared = new Set(nodes.map(({ name }) => name))
  for (const node of nodes) {
    const span = add(JSON.stringify(node, withoutUnused))
    const enter = (name: string, variant?: Variant) => {
      const parts = [...(types.get(name)?.parts ?? []), { versions: [node.version].flat(), span }]
      const versions = parts.flatMap((part) => part.versions)
      const defaultVersion = versions.find((each) => each === node.defaultVersion) ?? Math.max(...versions)
      const own = schemas[name]
      const schemaSpan = types.get(name)?.schemas ?? (own && add(JSON.stringify(own)))
      types.set(name, { parts, defaultVersion, hidden: node.hidden || undefined, variant, schemas: schemaSpan })
    }
    enter(node.name)
    for (const variant of Object.keys(variants) as Variant[]) {
      if (variants[variant].applies(node) && !declared.has(node.name + variant)) enter(node.name + variant, variant)
    }
  }
  const header: Header = {
    types: Object.fromEntries(types),
    credentials: add(JSON.stringify(credentials, ['name', 'displayName', 'extends'])),
  }
  const head = Buffer.from(JSON.stringify(header))
  const length = Buffer.alloc(4)
  length.writeUInt32LE(head.length)
  writeFile(path, Buffer.concat([length, head, ...pieces]))
}

function withoutUnused(this: object, key: string, value: unknown): unknown {
  // Only where it is a field of a description: a default value or a condition may use the same word.
  return unused.has(key) && ('name' in this || 'categories' in this) ? undefined : value
}

/** An open index. */
export class Index {
  readonly name: string
  readonly header: Header
  readonly #path: string
  readonly #file: number
  readonly #start: number

  constructor(path: string) {
    this.name = basename(path, '.index')
    this.#path = path
    this.#file = openSync(path, 'r')
    try {
      const length = this.#bytes(0, 4).readUInt32LE()
      this.header = JSON.parse(this.#bytes(4, Math.min(length, 2 ** 24)).toString())
      this.#start = 4 + length
      // The last piece: a file that was cut short fails here, and not in the middle of some later look-up.
      this.#bytes(this.#start + this.header.credentials[0], this.header.credentials[1])
    } catch (error) {
      this.close()
      throw error
    }
  }

  read<T>([offset, length]: Span): T {
    try {
      return JSON.parse(this.#bytes(this.#start + offset, length).toString())
    } catch (cause) {
      throw new FlowjigError('unavailable', `${this.#path} is damaged. Delete it, and it will be made again.`, {
        cause,
      })
    }
  }

  close(): void {
    closeSync(this.#file)
  }

  #bytes(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length)
    if (readSync(this.#file, bytes, 0, length, position) < length) throw new Error('The index is cut short.')
    return bytes
  }
}
