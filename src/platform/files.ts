import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { FlowjigError } from '../core/errors.ts'
import { diskError } from './disk.ts'
import { withoutFence } from './fence.ts'
import { readJson } from './json.ts'
import { maxFileBytes } from './limits.ts'

/** A pipe or a device has no size, and may have no end. */
function readStream(path: string): Buffer {
  const bytes = Buffer.allocUnsafe(maxFileBytes + 1)
  const file = fs.openSync(path, 'r')
  let length = 0
  try {
    for (let read = 1; read > 0; length += read) read = fs.readSync(file, bytes, length, bytes.length - length, null)
  } finally {
    fs.closeSync(file)
  }
  return bytes.subarray(0, length)
}

function readBytes(path: string): Buffer | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false })
  if (!stats) return undefined
  if (stats.isDirectory()) throw new FlowjigError('usage', `${path} is a folder, not a file.`)
  const bytes = stats.size > maxFileBytes ? undefined : stats.isFile() ? fs.readFileSync(path) : readStream(path)
  if (bytes && bytes.length <= maxFileBytes) return bytes
  throw new FlowjigError('limit', `${path} is over ${maxFileBytes / 2 ** 20} MiB.`)
}

/** A file's text, less any byte order mark, or undefined where there is no such file. */
export function readTextIfAny(path: string): string | undefined {
  try {
    const bytes = readBytes(path)
    return bytes && new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw diskError(path, 'read', cause)
    throw new FlowjigError('invalid', `${path} is not UTF-8 text. Save it as UTF-8.`, { cause })
  }
}

export function readText(path: string): string {
  const text = readTextIfAny(path)
  if (text === undefined) throw new FlowjigError('not-found', `There is no file ${path}.`)
  return text
}

/** `source` says where the text came from, for the message. */
export const parseJson = (text: string, source: string): unknown => readJson(withoutFence(text), source)

const besides = (path: string) => join(dirname(path), `.${basename(path)}.${randomUUID().slice(0, 8)}.tmp`)

/**
 * Replaces a file all at once, so that a kill or a full disk leaves the old one whole. A link is followed, and the
 * file keeps its mode and owner. The write-file-atomic package will not do: it takes the short write of a full disk
 * for a whole one.
 */
export function writeFile(path: string, data: string | Buffer, options?: { mode: number }): void {
  let temporary: string | undefined
  try {
    fs.mkdirSync(dirname(path), { recursive: true })
    const old = fs.statSync(path, { throwIfNoEntry: false })
    const target = old ? fs.realpathSync(path) : path
    const mode = options?.mode ?? old?.mode
    temporary = besides(target)
    fs.writeFileSync(temporary, data, { mode, flush: true })
    try {
      if (mode !== undefined) fs.chmodSync(temporary, mode)
      if (old) fs.chownSync(temporary, old.uid, old.gid)
    } catch {
      // Some disks keep neither modes nor owners, and only root may give a file away.
    }
    fs.renameSync(temporary, target)
  } catch (cause) {
    if (temporary && fs.existsSync(temporary)) fs.rmSync(temporary)
    throw diskError(path, 'written', cause)
  }
}

type Pieces = Iterable<string> | AsyncIterable<string>

/** Writes a file that appears whole or not at all, and lets other work go on meanwhile. */
export async function writeFileAsync(path: string, pieces: Pieces, mode: number): Promise<void> {
  const temporary = besides(path)
  try {
    await fs.promises.mkdir(dirname(path), { recursive: true })
    await fs.promises.writeFile(temporary, pieces, { mode, flush: true })
    await fs.promises.chmod(temporary, mode).catch(() => {})
    await fs.promises.rename(temporary, path)
  } catch (cause) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary)
    throw diskError(path, 'written', cause)
  }
}

/** Writes an export, for its owner alone. It replaces no file. */
export async function writeNewFile(path: string, pieces: Pieces): Promise<void> {
  if (fs.existsSync(path)) throw new FlowjigError('conflict', `${path} already exists. Name a new file.`)
  await writeFileAsync(path, pieces, 0o600)
}
