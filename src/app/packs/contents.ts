import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FlowjigError } from '../../core/errors.ts'
import { sha256 } from '../../platform/digest.ts'

export const manifestFile = 'flowjig-pack.yaml'

const maxFiles = 2000
const maxBytes = 32 * 2 ** 20

export interface PackFile {
  bytes: Buffer
  executable?: boolean
}

/** A pack's files, by their paths in it. They are held in memory, so that what was shown is what gets installed. */
export type Contents = Map<string, PackFile>

/** What running a skill's scripts, or opening a folder, leaves behind. */
export const isLitter = (name: string): boolean =>
  /^(node_modules|__pycache__|__MACOSX|\.DS_Store|Thumbs\.db)$/.test(name)

/** A draft's name, if this file is one. The cases of its trials may stand beside it. */
export const draftName = (path: string): string | undefined =>
  /^drafts\/(.+)(?<!\.cases)\.(ya?ml|json)$/i.exec(path)?.[1]

const unportable = /[\\:*?"<>|\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu

/** What an entry at the top of the folder is called in the pack, if it is part of it. */
function partNamed(name: string): string | undefined {
  if (name === manifestFile) return name
  if (/^(macros|drafts|skills)$/i.test(name)) return name.toLowerCase()
  return /^(readme|licen[cs]e|notice)(\.(md|txt))?$/i.test(name) ? name : undefined
}

export function checkSize(files: number, bytes: number): void {
  if (files > maxFiles) throw new FlowjigError('limit', `A pack holds at most ${maxFiles} files and folders.`)
  if (bytes > maxBytes) throw new FlowjigError('limit', `A pack holds at most ${maxBytes / 2 ** 20} MiB.`)
}

/** Hidden files are left out, since keys live in them. A link is refused, since it could name any file of the reader's. */
export function readContents(root: string): Contents {
  const contents: Contents = new Map()
  const seen = new Set<string>()
  let size = 0

  function take(real: string, name: string, path: string): void {
    const refuse = (reason: string) => new FlowjigError('invalid', `${JSON.stringify(path)} ${reason}`)
    const stats = lstatSync(real)
    const folded = path.normalize().toLowerCase()
    if (unportable.test(name)) throw refuse('has a name that some systems cannot store. Rename it.')
    if (seen.has(folded)) throw refuse('is there twice, on a disk that ignores letter case. Rename one.')
    if (!stats.isFile() && !stats.isDirectory()) throw refuse('is a link or a device. A pack holds only plain files.')
    size += stats.isFile() ? stats.size : 0
    checkSize(seen.add(folded).size, size)
    if (stats.isFile()) return void contents.set(path, { bytes: readFileSync(real), executable: (stats.mode & 64) > 0 })
    for (const entry of readdirSync(real).sort()) {
      if (!entry.startsWith('.') && !isLitter(entry)) take(join(real, entry), entry, `${path}/${entry}`)
    }
  }

  for (const entry of readdirSync(root).sort()) {
    const name = partNamed(entry)
    if (name) take(join(root, entry), name, name)
  }
  return contents
}

export function writeContents(root: string, contents: Contents): void {
  for (const [path, { bytes, executable }] of contents) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), bytes, { mode: executable ? 0o755 : 0o644 })
  }
}

export const hashOf = (data: Buffer | string): string => sha256(data, 32)

export const hashesOf = (contents: Contents): Record<string, string> =>
  Object.fromEntries([...contents.keys()].sort().map((path) => [path, hashOf((contents.get(path) as PackFile).bytes)]))

export function textOf({ bytes }: PackFile): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch (cause) {
    throw new FlowjigError('invalid', 'It is not UTF-8 text. Save it as UTF-8.', { cause })
  }
}

/** A text of one line would be taken for the name of a file to read. */
export const draftText = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/\n?$/, '\n')
