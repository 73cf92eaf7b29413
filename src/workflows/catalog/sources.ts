import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import { parseJson, readText } from '../../platform/files.ts'
import type { CredentialType, NodeDescription } from './description.ts'
import type { Schemas } from './node-type.ts'
import type { Contents } from './store.ts'

const listIn = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [])
const readJson = (path: string) => parseJson(readText(path), path)
const inPackage = (folder: string) => join(folder, 'dist', 'types', 'nodes.json')

/** The nodes.json files that a path stands for: itself, a folder's own, a package's or those of installed packages. */
export function findNodeLists(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw new FlowjigError('not-found', `There is no file or folder ${path}, which nodeSources names.`)
  if (stats.isFile()) return [path]
  const packages = [path, join(path, 'node_modules')]
    .flatMap(listIn)
    .flatMap((each) => (basename(each).startsWith('@') ? listIn(each) : [each]))
  const found = [join(path, 'nodes.json'), ...[path, ...packages].map(inPackage)].filter(existsSync)
  if (found.length > 0) return found
  throw new FlowjigError(
    'not-found',
    `${path} holds no nodes.json, nor a package with dist/types/nodes.json. Save /types/nodes.json from a browser that is signed in to your n8n, and name that file in nodeSources.`,
  )
}

const conditions = z.record(z.string(), z.array(z.unknown()).optional()).optional()
const displayOptions = z.looseObject({ show: conditions, hide: conditions }).optional()
const property: z.ZodType = z.looseObject({
  name: z.string(),
  displayOptions,
  get options() {
    return z.array(property).optional()
  },
  get values() {
    return z.array(property).optional()
  },
})
const kind = z.string().regex(/^(main|ai_[a-zA-Z]+)$/)
const ports = z.union(
  [z.string(), z.array(z.union([kind, z.looseObject({ type: kind })]))],
  'Expected main, ai_… or an expression',
)
const description = z.looseObject({
  name: z.string(),
  displayName: z.string(),
  description: z.string().default(''),
  group: z.array(z.string()).default([]),
  version: z.union([z.number(), z.array(z.number()).min(1)]),
  inputs: ports,
  outputs: ports,
  properties: z.array(z.looseObject({ type: z.string() }).and(property)),
  credentials: z.array(z.looseObject({ name: z.string(), displayOptions })).optional(),
})

/** Reads a nodes.json with the credential types beside it and, in a package, the output schemas. */
export function readNodeList(path: string): Contents {
  const refuse = (reason: string) =>
    new FlowjigError('invalid', `${path} is not a list of n8n node descriptions: ${reason}.`)
  const list = readJson(path)
  if (!Array.isArray(list)) throw refuse('it is no list')
  // One at a time, or the faults of a long list of something else would fill the memory.
  const described = list.map((each, index) => {
    const { data, error } = description.safeParse(each)
    const [fault] = error?.issues ?? []
    if (fault) throw refuse(`${fault.message} at [${[index, ...fault.path].join('.')}]`)
    return data
  })
  const root = dirname(dirname(dirname(path)))
  const manifest = join(root, 'package.json')
  const owner = inPackage(root) === path && existsSync(manifest) && (readJson(manifest) as { name: string }).name
  const nodes = (described as unknown as NodeDescription[]).map((node) => {
    if (node.name.includes('.')) return node
    if (owner) return { ...node, name: `${owner}.${node.name}` }
    throw new FlowjigError(
      'invalid',
      `${path} does not say which package "${node.name}" is from. Name the package's folder, or write the name as "package.${node.name}".`,
    )
  })
  const credentialList = join(dirname(path), 'credentials.json')
  const credentials = existsSync(credentialList) ? (readJson(credentialList) as CredentialType[]) : []
  return { nodes, credentials, schemas: owner ? readSchemas(root, owner) : {} }
}

function readSchemas(root: string, owner: string): Contents['schemas'] {
  const known = join(root, 'dist', 'known', 'nodes.json')
  const sources = existsSync(known) ? (readJson(known) as Record<string, { sourcePath: string }>) : {}
  const schemas: Record<string, Schemas> = {}
  for (const [name, { sourcePath }] of Object.entries(sources)) {
    const folder = join(root, dirname(sourcePath), '__schema__')
    // A trigger shares its folder with the app's node, whose schemas these are.
    if (name.endsWith('Trigger') || !existsSync(folder)) continue
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.json'))
    schemas[`${owner}.${name}`] = Object.fromEntries(
      files.map((file) => [file.replaceAll('\\', '/').replace(/\.json$/, ''), readJson(join(folder, file))]),
    ) as Schemas
  }
  return schemas
}
