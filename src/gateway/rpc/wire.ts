import type { Writable } from 'node:stream'
import type { Payload, RpcError } from '../../core/host.ts'
import { isRecord } from '../../core/values.ts'
import { JsonBytes } from './json-bytes.ts'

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

/** A tool's arguments and its result remember the bytes that they came in, and leave as those bytes. */
const source = Symbol('source')
type Sourced = { [source]?: () => Buffer }

function remember(value: unknown, json: JsonBytes, path: string[]): void {
  if (isRecord(value)) Object.defineProperty(value, source, { value: () => json.bytesAt(path) })
}

/** A short message is quicker to write again, unless it holds a number that JavaScript would round. */
const shortBytes = 2048
const longNumber = /[\d.]{16}/

/** Throws a SyntaxError. What it gives may still be no message. */
export function decode(bytes: Buffer): unknown {
  const short = bytes.length < shortBytes && bytes.toString()
  if (short && !longNumber.test(short)) return JSON.parse(short)
  const json = new JsonBytes(bytes)
  const message = json.parse() as Message | null
  remember(message?.result, json, ['result'])
  remember(message?.params?.arguments, json, ['params', 'arguments'])
  return message
}

function bytesOf(value: unknown): Buffer | undefined {
  const bytes = (value as Sourced | undefined)?.[source]?.()
  // JSON that was laid out on several lines cannot go into one.
  return bytes?.includes(10) || bytes?.includes(13) ? undefined : bytes
}

/** A message as one line of JSON with its line break, in parts that need no copying. */
export function encode(message: Message, resultDefaults?: Payload): (string | Buffer)[] {
  const result = bytesOf(message.result)
  if (result && Object.keys(message.result as Payload).length > 0) {
    // Of two members with one key the last counts, so the defaults go first.
    const opening = resultDefaults ? `${JSON.stringify(resultDefaults).slice(0, -1)},` : '{'
    const members = result.subarray(result.indexOf('{') + 1)
    return [`{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":${opening}`, members, '}\n']
  }
  if (message.result && resultDefaults) return encode({ ...message, result: { ...resultDefaults, ...message.result } })
  const args = bytesOf(message.params?.arguments)
  if (!args) return [`${JSON.stringify(message)}\n`]
  const { arguments: _, ...rest } = message.params as Payload
  const { params: __, ...envelope } = message
  const head = JSON.stringify({ ...envelope, params: { ...rest, arguments: 0 } })
  return [head.slice(0, -'0}}'.length), args, '}}\n']
}

export function writeParts(stream: Writable, parts: (string | Buffer)[]): void {
  if (parts.length === 1) return void stream.write(parts[0])
  stream.cork()
  for (const part of parts) stream.write(part)
  stream.uncork()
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
    for (let end = chunk.indexOf(10); end >= 0; end = start < chunk.length ? chunk.indexOf(10, start) : -1) {
      // The line break stays on the line, where JSON allows it, so that a chunk of one line is used as it is.
      add(start === 0 && end === chunk.length - 1 ? chunk : chunk.subarray(start, end + 1))
      const line = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts)
      parts = []
      size = 0
      start = end + 1
      if (line.length > 2) onLine(line)
    }
    if (start < chunk.length) add(chunk.subarray(start))
  }
}
