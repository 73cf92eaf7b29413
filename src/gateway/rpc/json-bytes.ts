import { randomUUID } from 'node:crypto'

const [quote, backslash, colon, comma, openBrace, closeBrace, openBracket, closeBracket] = Buffer.from('"\\:,{}[]')

/** A string of this many bytes is left unread, if all else in the document is shorter than `restBytes`. */
const longBytes = 8192
const restBytes = 32_768

/** Stands for a long string while the rest is parsed. No sender can know it. */
const marker = randomUUID()

/** Where the string that opens at `start` closes, or the end of the bytes if it never does. */
function endOfString(bytes: Buffer, start: number): number {
  // A native search wins on long runs without a quote, and costs more than it saves on short ones.
  for (let at = start + 1, plain = 0; at < bytes.length; at++) {
    if (bytes[at] === quote) return at
    if (bytes[at] === backslash) at++
    else if (++plain === 16) {
      at = bytes.indexOf(quote as number, at) - 1
      if (at < 0) break
      while (bytes[at] === backslash) at--
      plain = 0
    }
  }
  return bytes.length
}

/** A JSON document that keeps its bytes, so that a part of it can be passed on without being read or written again. */
export class JsonBytes {
  readonly #bytes: Buffer
  /** Where each long string opens and closes. */
  readonly #long = new Map<number, number>()

  constructor(bytes: Buffer) {
    this.#bytes = bytes
  }

  /** As JSON.parse, but that a long string, such as a file or an image, is decoded only if something reads it. */
  parse(): unknown {
    const outline = this.#outline()
    if (outline === undefined) return JSON.parse(this.#bytes.toString())
    const unread: [holder: object, key: string, start: number][] = []
    const root = JSON.parse(`[${outline}]`, function (this: object, key, value) {
      if (typeof value === 'string' && value.startsWith(marker))
        unread.push([this, key, Number(value.slice(marker.length))])
      return value
    })
    if (root.length !== 1) throw new SyntaxError('Expected one JSON value.')
    for (const [holder, key, start] of unread) {
      const set = (value: unknown) => Object.defineProperty(holder, key, { value, writable: true })
      const read = () => JSON.parse(this.#bytes.toString('utf8', start, (this.#long.get(start) as number) + 1))
      Object.defineProperty(holder, key, { set, get: () => Reflect.get(set(read()), key) })
    }
    return root[0]
  }

  /** The bytes of the value at a path of keys, which `parse` must have shown to exist. */
  bytesAt(path: string[]): Buffer {
    return this.#bytes.subarray(...path.reduce((span, key) => this.#member(span, key), [0, this.#bytes.length] as Span))
  }

  /** The document with a marker for each long string, or undefined where that would save little. */
  #outline(): string | undefined {
    const bytes = this.#bytes
    let outline = ''
    let done = 0
    for (let at = bytes.indexOf(quote as number); at >= 0; at = bytes.indexOf(quote as number, at + 1)) {
      if (outline.length + at - done > restBytes) return undefined
      const start = at
      at = endOfString(bytes, start)
      if (at - start < longBytes) continue
      // A key is never left unread, nor a string that does not end.
      if (!/^\s*[,}\]]/.test(bytes.toString('latin1', at + 1, at + 64))) return undefined
      this.#long.set(start, at)
      outline += `${bytes.toString('utf8', done, start)}"${marker}${start}"`
      done = at + 1
    }
    return done > 0 && bytes.length - done < restBytes ? outline + bytes.toString('utf8', done) : undefined
  }

  /** Of two members with one key the last counts, as in JSON.parse. */
  #member([from, to]: Span, key: string): Span {
    const bytes = this.#bytes
    let found: Span = [from, to]
    let name: string | undefined
    for (let at = from, depth = 0, start = from; at < to; at++) {
      const byte = bytes[at]
      if (byte === quote) {
        const end = (this.#long.size > 0 && this.#long.get(at)) || endOfString(bytes, at)
        if (depth === 1) name ??= JSON.parse(bytes.toString('utf8', at, end + 1))
        at = end
      } else if (depth === 1 && byte === colon) start = at + 1
      else if (depth === 1 && (byte === comma || byte === closeBrace)) {
        if (name === key) found = [start, at]
        name = undefined
      } else if (byte === openBrace || byte === openBracket) depth++
      else if (byte === closeBrace || byte === closeBracket) depth--
    }
    return found
  }
}

type Span = [start: number, end: number]
