import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { FlowjigError, messageOf } from '../core/errors.ts'

/** The most that Flowjig reads from one file that a person wrote. */
export const maxFileBytes = 32 * 1024 * 1024

/** A file's text, less any byte order mark, or undefined where there is no such file. */
export function readTextIfAny(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return undefined
  if (stats.isDirectory()) throw new FlowjigError('usage', `${path} is a folder, not a file.`)
  if (stats.size > maxFileBytes) throw new FlowjigError('limit', `${path} is over ${maxFileBytes / 2 ** 20} MiB.`)
  const bytes = readFileSync(path)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch (cause) {
    throw new FlowjigError('invalid', `${path} is not UTF-8 text. Save it as UTF-8.`, { cause })
  }
}

export function readText(path: string): string {
  const text = readTextIfAny(path)
  if (text === undefined) throw new FlowjigError('not-found', `There is no file ${path}.`)
  return text
}

/** `source` says where the text came from, for the message. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text)
  } catch (cause) {
    throw new FlowjigError('invalid', `${source} is not valid JSON: ${messageOf(cause)}`, { cause })
  }
}

/** Replaces a file all at once, so that a kill or a full disk leaves the old one whole. */
export function writeFile(path: string, data: string | Buffer, options?: { mode: number }): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileAtomic.sync(path, data, options)
}
