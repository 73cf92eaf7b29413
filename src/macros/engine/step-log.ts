import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  truncateSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { diskError } from '../../platform/disk.ts'

export interface Logged {
  key: string
  /** Orders the steps by their start. */
  began: number
  shown: string
  /** Whether a secret was taken out of it. */
  secret: boolean
}

/**
 * Where a run under way writes its entries, since a commit to SQLite costs as much as a call of a quick tool. An
 * append outlives a killed process just as a commit does. Fields are JSON or keys, so hold no tab or line break.
 */
export class StepLog {
  readonly #path: string
  readonly #file: number

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    this.#path = path
    this.#file = openSync(path, 'a', 0o600)
  }

  append({ key, began, shown, secret }: Logged): void {
    try {
      appendFileSync(this.#file, `${key}\t${began}\t${+secret}\t${shown}\n`)
    } catch (cause) {
      // A full disk takes a part of the line, and the next line must not be joined to it.
      truncateSync(this.#path, readFileSync(this.#path).lastIndexOf('\n') + 1)
      throw diskError(this.#path, 'written', cause)
    }
  }

  close(): void {
    closeSync(this.#file)
  }
}

export const logLength = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** The latest entry for each key from this byte on, and where the last whole line ends. */
export function readLog(path: string, from: number): { entries: Logged[]; end: number } {
  const bytes = Buffer.allocUnsafe(Math.max(0, logLength(path) - from))
  if (bytes.length === 0) return { entries: [], end: from }
  const file = openSync(path, 'r')
  const read = bytes.subarray(0, readSync(file, bytes, { position: from }))
  closeSync(file)
  const latest = new Map<string, Logged>()
  let start = 0
  for (let end = read.indexOf('\n'); end >= 0; end = read.indexOf('\n', start)) {
    const [key = '', began, secret, shown = ''] = read.toString('utf8', start, end).split('\t')
    latest.set(key, { key, began: latest.get(key)?.began ?? Number(began), shown, secret: secret === '1' })
    start = end + 1
  }
  return { entries: [...latest.values()], end: from + start }
}

export const removeLog = (path: string): void => rmSync(path, { force: true })
