import { randomBytes } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { database } from '../../platform/database.ts'
import { readTextIfAny, writeFile } from '../../platform/files.ts'
import { installedPacks, packsFolder, pointerOf } from '../../platform/packs.ts'
import { jsonIn } from '../../workflows/n8n/json.ts'
import { type Contents, hashOf, isLitter, writeContents } from './contents.ts'
import { formatVersion } from './manifest.ts'
import { installedShape } from './shapes.ts'

const receiptFile = '.installed.json'

const receiptSchema = installedShape.omit({ folder: true, edited: true }).extend({
  /** It came by its name in a list, which then says where updates are. */
  listed: z.boolean(),
  hashes: z.record(z.string(), z.string()),
  actions: z.array(z.string()),
})

/** What was installed, and from where. */
export type Receipt = z.output<typeof receiptSchema>
export type Installed = Receipt & { folder: string }

export function readInstalled(folder: string): Installed {
  const path = join(folder, receiptFile)
  const value = jsonIn(readTextIfAny(path) ?? '')
  if (Object(value).format > formatVersion) {
    throw new FlowjigError('invalid', `${path} was written by a newer Flowjig. Upgrade Flowjig to use it.`)
  }
  const { data, error } = receiptSchema.safeParse(value)
  if (error) throw new FlowjigError('invalid', `${path} is damaged. Move its folder away, and install the pack again.`)
  return { ...data, folder }
}

export function findInstalled(scope: Scope, name: string): Installed | undefined {
  const folder = installedPacks(scope).get(name)
  return folder ? readInstalled(folder) : undefined
}

export function getInstalled(scope: Scope, name: string): Installed {
  const installed = findInstalled(scope, name)
  if (!installed) throw new FlowjigError('not-found', `No pack ${name} is installed. See \`flowjig pack list\`.`)
  return installed
}

export const writeReceipt = ({ folder, ...receipt }: Installed): void =>
  writeFile(join(folder, receiptFile), `${JSON.stringify({ format: formatVersion, ...receipt }, null, 2)}\n`)

function hashesIn(folder: string, prefix = ''): [string, string][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const [real, path] = [join(folder, entry.name), prefix + entry.name]
    if (isLitter(entry.name) || path === receiptFile) return []
    if (entry.isDirectory()) return hashesIn(real, `${path}/`)
    return [[path, entry.isFile() ? hashOf(readFileSync(real)) : 'link']]
  })
}

/** The files that differ from those installed, each with its hash now. A deleted one has none. */
export function editsOf({ folder, hashes }: Pick<Installed, 'folder' | 'hashes'>): Map<string, string | undefined> {
  const now = new Map(hashesIn(folder))
  const paths = [...new Set([...Object.keys(hashes), ...now.keys()])]
  return new Map(paths.filter((path) => now.get(path) !== hashes[path]).map((path) => [path, now.get(path)]))
}

/** Makes these paths in `to` as they are in `from`. */
function mirror(from: string, to: string, paths: string[]): void {
  for (const path of paths) {
    rmSync(join(to, path), { force: true })
    if (existsSync(join(from, path))) cpSync(join(from, path), join(to, path))
  }
}

/** Copies a person's edits to where no update or removal reaches. */
export function setAside(scope: Scope, name: string, folder: string, paths: string[]): string | undefined {
  if (!paths.some((path) => existsSync(join(folder, path)))) return undefined
  const kept = join(packsFolder(scope), '.kept', `${name}-${basename(folder)}`)
  mirror(folder, kept, paths)
  return kept
}

/** The lock that saving a macro takes too. A killed process lets go of it at once. */
export const locked = <T>(scope: Scope, work: () => T): T => scope.use(database).transaction(work)

/** Builds the new version beside the old one, with the edits that carry over, and then points at it. */
export function put(
  scope: Scope,
  receipt: Receipt,
  contents: Contents,
  carried?: { from: string; paths: string[] },
): string {
  const home = join(packsFolder(scope), receipt.name)
  const folder = join(home, randomBytes(4).toString('hex'))
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  writeContents(folder, contents)
  if (carried) mirror(carried.from, folder, carried.paths)
  writeReceipt({ ...receipt, folder })
  writeFile(pointerOf(scope, receipt.name), `${basename(folder)}\n`)
  // The old version, and whatever a killed install left.
  for (const entry of readdirSync(home)) {
    if (entry !== basename(folder) && /^[0-9a-f]{8}$/.test(entry)) rmSync(join(home, entry), { recursive: true })
  }
  return folder
}

export function drop(scope: Scope, name: string): void {
  rmSync(pointerOf(scope, name))
  rmSync(join(packsFolder(scope), name), { recursive: true, force: true })
}
