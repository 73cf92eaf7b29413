import { z } from 'zod'
import { GuardError } from '../../core/errors.ts'
import { isRecord } from '../../core/values.ts'
import type { Item } from '../n8n/stored.ts'

/** What a stand-in does with one incoming item. */
export interface Reply {
  items: Item[]
  /** The incoming item goes on, with the fields of `items` added. */
  keep?: boolean
  /** The item is the row that the node would have written. */
  row?: boolean
  output?: number
  /** `json` is the item that a node which continues on errors gives. */
  error?: { message: string; json: Item['json'] }
  /** For HTTP: what pagination and a Code node's request see. */
  response?: { body: unknown; statusCode: number; headers: Record<string, string> }
}

/** The replies to the requests that a pattern meets, in turn. */
export interface Route {
  pattern: string
  replies: Reply[]
}

const directives = z.strictObject({
  $body: z.unknown().optional(),
  $status: z.int().min(100).max(599).optional(),
  $headers: z.record(z.string(), z.string()).optional(),
  $error: z.string().optional(),
  $output: z.union([z.int().min(0), z.string()]).optional(),
  $file: z
    .strictObject({
      text: z.string().optional(),
      base64: z.base64().optional(),
      mimeType: z.string().default('text/plain'),
      name: z.string().optional(),
      field: z.string().default('data'),
    })
    .optional(),
  $each: z.array(z.unknown()).min(1).optional(),
})

/** One output as the caller wrote it, taken apart. */
export type Given = Omit<z.output<typeof directives>, '$each'>

const isDirective = ([key]: [string, unknown]) => Object.hasOwn(directives.shape, key)

/** The turns of an output. `$body` holds what is not a directive. `key` names the output in messages. */
export function turnsOf(key: string, value: unknown): Given[] {
  if (!isRecord(value)) return [{ $body: value ?? undefined }]
  const entries = Object.entries(value)
  const parsed = directives.safeParse(Object.fromEntries(entries.filter(isDirective)))
  if (!parsed.success) throw new GuardError(`The output for "${key}" is wrong:\n${z.prettifyError(parsed.error)}`)
  const { $each, ...given } = parsed.data
  if ($each) return $each.flatMap((each) => turnsOf(key, each))
  const rest = entries.filter((entry) => !isDirective(entry))
  return [rest.length > 0 || entries.length === 0 ? { $body: Object.fromEntries(rest), ...given } : given]
}

export function binaryOf({ $file }: Given, field = $file?.field): Item['binary'] {
  if (!$file || !field) return undefined
  const data = $file.base64 ?? Buffer.from($file.text ?? '').toString('base64')
  return { [field]: { data, mimeType: $file.mimeType, fileName: $file.name } }
}

export const itemsOf = (body: unknown): Item[] =>
  (Array.isArray(body) ? body : [body ?? {}]).map((json) => ({ json: isRecord(json) ? json : { data: json } }))

export const failure = (message: string, json: Item['json'] = { error: message }): Reply => ({
  items: [],
  error: { message, json },
})

/** A reply for a node with these outputs. Where only a branch or a file is given, the items are the `usual` ones. */
export function replyOf(name: string, given: Given, outputs: (string | undefined)[], usual: () => Reply): Reply {
  if (given.$error !== undefined) return failure(given.$error)
  if ((given.$status ?? 200) >= 400) return failure(`The service answered with status ${given.$status}`)
  const { $output = 0 } = given
  const output =
    typeof $output === 'number' ? $output : outputs.findIndex((each) => each?.toLowerCase() === $output.toLowerCase())
  if (output < 0 || output >= outputs.length) {
    throw new GuardError(
      `"${name}" has no output ${$output}. It has: ${outputs.map((each, at) => each ?? at).join(', ')}.`,
    )
  }
  const reply = given.$body === undefined ? usual() : { items: itemsOf(given.$body) }
  const binary = binaryOf(given)
  return { ...reply, output, items: binary ? reply.items.map((item) => ({ ...item, binary })) : reply.items }
}

const requestKey = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|\*) +(\S+)$/

/**
 * The pattern that `GET /users/*?page=2` stands for, to be tried on a request's method, a space and its URL. The
 * path must end the URL's, and the query be among the URL's. It is undefined for any other key.
 */
export function patternOf(key: string): string | undefined {
  const [, method, target] = key.match(requestKey) ?? []
  if (!method || !target) return undefined
  const literal = (text: string) => text.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replace(/\*+/g, '[^?]*')
  const [path = '', query] = target.split('?')
  const pairs = (query?.split('&') ?? []).map((pair) => `(?=.*[?&]${literal(pair)}(&|$))`)
  return `^${pairs.join('')}${method === '*' ? '\\w+' : method} [^?]*${literal(path.replace(/\/$/, ''))}/?(\\?|$)`
}
