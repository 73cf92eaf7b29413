import type { Payload, RpcError } from '../../core/host.ts'

export type Id = string | number

export interface Message {
  jsonrpc: '2.0'
  id?: Id | null
  method?: string
  params?: Payload
  result?: Payload
  error?: RpcError['rpc']
}

export const maxMessageBytes = 64 * 2 ** 20

/**
 * A tool's arguments and its result remember the bytes that they came in, and leave as those bytes.
 * That saves writing them out again, and keeps numbers that JavaScript would round.
 */
const source = Symbol('source')
type Sourced = Payload & { [source]?: { bytes: Buffer; path: string[] } }

export const isObject = (value: unknown): value is Payload =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function remember(value: unknown, bytes: Buffer, path: string[]): void {
  if (isObject(value)) Object.defineProperty(value, source, { value: { bytes, path } })
}

/** Throws a SyntaxError. What it gives may still be no message. */
export function decode(bytes: Buffer): unknown {
  const message = JSON.parse(bytes.toString())
  remember(message?.result, bytes, ['result'])
  remember(message?.params?.arguments, bytes, ['params', 'arguments'])
  return message
}

const [quote, backslash, colon, comma, openBrace, closeBrace, openBracket, closeBracket] = Buffer.from('"\\:,{}[]')

function endOfString(bytes: Buffer, start: number): number {
  // A native search wins on long runs without a quote, and costs more than it saves on short ones.
  for (let at = start + 1, plain = 0; ; at++) {
    if (bytes[at] === quote) return at
    if (bytes[at] === backslash) at++
    else if (++plain === 48) {
      at = bytes.indexOf(quote as number, at) - 1
      while (bytes[at] === backslash) at--
      plain = 0
    }
  }
}

/** The bytes of one member's value, from those of a valid JSON object. Of two with one key the last counts. */
function member(bytes: Buffer, key: string): Buffer {
  let found = bytes
  let name: string | undefined
  for (let at = 0, depth = 0, start = 0; at < bytes.length; at++) {
    const byte = bytes[at]
    if (byte === quote) {
      const end = endOfString(bytes, at)
      if (depth === 1) name ??= JSON.parse(bytes.toString('utf8', at, end + 1))
      at = end
    } else if (depth === 1 && byte === colon) start = at + 1
    else if (depth === 1 && (byte === comma || byte === closeBrace)) {
      if (name === key) found = bytes.subarray(start, at)
      name = undefined
    } else if (byte === openBrace || byte === openBracket) depth++
    else if (byte === closeBrace || byte === closeBracket) depth--
  }
  return found
}

function bytesOf(value: unknown): Buffer | undefined {
  const from = (value as Sourced | undefined)?.[source]
  const bytes = from?.path.reduce(member, from.bytes)
  // JSON that was laid out on several lines cannot go into one.
  return bytes?.includes(10) || bytes?.includes(13) ? undefined : bytes
}

const join = (head: string, body: Buffer, tail: string) => Buffer.concat([Buffer.from(head), body, Buffer.from(tail)])

/** A message as one line of JSON, with its line break. */
export function encode(message: Message): Buffer {
  const result = bytesOf(message.result)
  if (result) return join(`{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":`, result, '}\n')
  const args = bytesOf(message.params?.arguments)
  if (!args) return Buffer.from(`${JSON.stringify(message)}\n`)
  const { arguments: _, ...rest } = message.params as Payload
  const { params: __, ...envelope } = message
  const head = JSON.stringify({ ...envelope, params: { ...rest, arguments: 0 } })
  return join(head.slice(0, -'0}}'.length), args, '}}\n')
}

/** Cuts a stream into lines. One that is over the limit is reported once, and skipped. */
export function lineReader(onLine: (line: Buffer) => void, onTooLong: () => void): (chunk: Buffer) => void {
  let parts: Buffer[] = []
  let size = 0
  const add = (part: Buffer) => {
    const fitted = size <= maxMessageBytes
    size += part.length
    if (size <= maxMessageBytes) parts.push(part)
    else if (fitted) {
      parts = []
      onTooLong()
    }
  }
  return (chunk) => {
    let start = 0
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      add(chunk.subarray(start, end))
      const line = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts)
      parts = []
      size = 0
      start = end + 1
      if (line.length > 1) onLine(line)
    }
    if (start < chunk.length) add(chunk.subarray(start))
  }
}
