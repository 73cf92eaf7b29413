import { existsSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { FlowjigError, messageOf } from '../core/errors.ts'
import { type Scope, service } from '../core/services.ts'
import { database } from '../platform/database.ts'
import { sha256 } from '../platform/digest.ts'
import { readText, writeFile } from '../platform/files.ts'
import { readYaml } from '../platform/yaml.ts'
import { announceChange, macroFolder, macroFolders, namesIn } from './folder.ts'
import { formatVersion, type Macro } from './format.ts'
import { idForm } from './names.ts'
import { type Reading, readMacro, writeMacro, yamlStyle } from './read.ts'

export interface MacroFile extends Reading {
  id: string
  path: string
  text: string
  /** Names this very content. A save must quote the revision that it started from. */
  revision: string
  modifiedAt: number
}

export const digest = (text: string): string => sha256(text, 32)

function load(id: string, path: string, modifiedAt: number): MacroFile {
  const file = { id, path, modifiedAt }
  try {
    const text = readText(path)
    return { ...file, ...readMacro(text), text, revision: digest(text) }
  } catch (error) {
    const issues = [{ severity: 'error' as const, message: messageOf(error) }]
    return { ...file, issues, lineOf: () => undefined, text: '', revision: digest('') }
  }
}

/** The workspace's `macros` folder. Each read sees the files as they are now. */
class MacroFiles {
  readonly folder: string
  readonly #scope: Scope
  readonly #loaded = new Map<string, { stamp: string; file: MacroFile }>()

  constructor(scope: Scope) {
    this.#scope = scope
    this.folder = macroFolder(scope)
  }

  all(): MacroFile[] {
    return [...this.#paths()].flatMap(([id, path]) => this.#load(id, path) ?? [])
  }

  find(id: string): MacroFile | undefined {
    const path = this.#paths().get(id)
    return path === undefined ? undefined : this.#load(id, path)
  }

  get(id: string, version?: number): MacroFile {
    const file = this.find(id)
    if (file && (version === undefined || version === (file.macro?.version ?? 1))) return file
    const path = join(this.#history(id), `${version}.yaml`)
    if (version !== undefined && existsSync(path)) return load(id, path, statSync(path).mtimeMs)
    const which = version === undefined ? '' : `version ${version} of the `
    throw new FlowjigError('not-found', `There is no ${which}macro ${id}. See \`flowjig macro list\`.`)
  }

  /** The versions that later ones have replaced. */
  earlierVersions(id: string): number[] {
    const numbers = namesIn(this.#history(id)).map((name) => Number(parse(name).name))
    return numbers.filter(Number.isInteger).sort((a, b) => a - b)
  }

  /** Writes the next version. With `from`, only over that revision, where null stands for no file. */
  save(id: string, source: Macro | string, from?: string | null): MacroFile {
    // The database's lock keeps two processes from saving at once.
    this.#scope.use(database).transaction(() => {
      const current = this.find(id)
      const twin = [...this.#paths().keys()].find((other) => other !== id && other.toLowerCase() === id.toLowerCase())
      if (twin) throw new FlowjigError('conflict', `There is a macro ${twin}, and some disks ignore letter case.`)
      if (from !== undefined && from !== (current?.revision ?? null)) throw this.#conflict(id, source, from)
      const version = Math.max(0, ...this.earlierVersions(id), current ? this.#keep(current) : 0) + 1
      writeFile(current?.path ?? join(this.folder, `${id}.yaml`), stamped(source, version, current?.path))
    })
    announceChange(this.#scope)
    return this.get(id)
  }

  /** Its versions stay, unless `hard`. */
  remove(id: string, hard: boolean): void {
    if (!hard || this.earlierVersions(id).length === 0 || this.find(id)) {
      const file = this.get(id)
      this.#keep(file)
      rmSync(file.path)
    }
    if (hard) rmSync(this.#history(id), { recursive: true })
    announceChange(this.#scope)
  }

  /** By id. One of the workspace's own takes the place of a pack's. */
  #paths(): Map<string, string> {
    const paths = macroFolders(this.#scope).flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    const macros = paths.filter((path) => /\.(ya?ml|json)$/i.test(path) && idForm.test(parse(path).name))
    return new Map(macros.map((path) => [parse(path).name, path]))
  }

  #load(id: string, path: string): MacroFile | undefined {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    const stamp = [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join()
    if (this.#loaded.get(id)?.stamp !== stamp) this.#loaded.set(id, { stamp, file: load(id, path, stats.mtimeMs) })
    return this.#loaded.get(id)?.file
  }

  #history(id: string): string {
    return join(this.folder, '.versions', id)
  }

  /** Copies a file's bytes, readable or not, into its history, under a number that no other version has. */
  #keep({ id, macro, path, newer }: MacroFile): number {
    if (newer)
      throw new FlowjigError('invalid', `${path} was written by a newer Flowjig. Upgrade Flowjig to change it.`)
    const version = Math.max(macro?.version ?? 1, Math.max(0, ...this.earlierVersions(id)) + 1)
    writeFile(join(this.#history(id), `${version}.yaml`), readFileSync(path))
    return version
  }

  #conflict(id: string, source: Macro | string, from: string | null): FlowjigError {
    const text = typeof source === 'string' ? source : writeMacro(source)
    const path = join(this.#history(id), `refused-${digest(text).slice(0, 8)}.yaml`)
    writeFile(path, text)
    const cause = from === null ? 'exists already, and no revision of it was given' : 'has changed since you read it'
    return new FlowjigError(
      'conflict',
      `The macro ${id} ${cause}, so it was left as it is. Your version is in ${path}.`,
    )
  }
}

/** Text keeps its comments. */
function stamped(source: Macro | string, version: number, path = ''): string {
  const stamp = { format: formatVersion, version }
  const macro = { ...stamp, ...(typeof source === 'string' ? readMacro(source).macro : source), ...stamp } as Macro
  if (/\.json$/i.test(path)) return `${JSON.stringify(macro, null, 2)}\n`
  if (typeof source !== 'string' || /^\s*\{/.test(source)) return writeMacro(macro)
  const { document } = readYaml(source)
  for (const [key, value] of Object.entries(stamp)) document.set(key, value)
  return document.toString(yamlStyle)
}

export const macroFiles = service((scope) => new MacroFiles(scope))
