import { z } from 'zod'
import { roles } from '../core/caller.ts'
import { FlowjigError } from '../core/errors.ts'
import type { Scope } from '../core/services.ts'
import { isRecord } from '../core/values.ts'
import { configPath, readConfig } from '../platform/config.ts'
import { isSecretKey, redacted, redactText } from '../platform/secrets.ts'
import { transports } from './settings.ts'

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const texts = z.record(z.string(), text)
const milliseconds = z
  .int()
  .min(1)
  .max(2 ** 31 - 1)

/** Other hosts' words for the transports. */
const spellings: Record<string, string> = { streamablehttp: 'http', httpsse: 'sse', websocket: 'ws' }
const respell = (type: unknown) => spellings[String(type).toLowerCase().replace(/[-_]/g, '')] ?? type

const entrySchema = z.object({
  type: z.preprocess(respell, z.enum(transports)).optional(),
  command: z.string().min(1).optional(),
  args: z.array(text).optional(),
  env: texts.optional(),
  cwd: z.string().optional(),
  url: z.string().min(1).optional(),
  headers: texts.optional(),
  oauth: z
    .object({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      scope: z.string().optional(),
      issuer: z.string().optional(),
      callbackPort: z.int().min(1).max(65535).optional(),
      grant: z.enum(['authorization_code', 'client_credentials']).optional(),
    })
    .optional(),
  prefix: z.boolean().optional(),
  tools: z.array(z.string()).optional(),
  exclude: z.array(z.string()).optional(),
  role: z.enum(roles).optional(),
  disabled: z.boolean().optional(),
  timeoutMs: milliseconds.optional(),
  startTimeoutMs: milliseconds.optional(),
  keepAliveMs: milliseconds.optional(),
})

/** One entry of `mcpServers`, with its `${VARIABLES}` as written. */
export type Entry = z.output<typeof entrySchema>

export function parseEntry(written: unknown): Entry {
  const given = isRecord(written) && Object.entries(written).filter(([, value]) => value !== null)
  const { data: entry, error } = entrySchema.safeParse(given ? Object.fromEntries(given) : written)
  const wrong = (message: string) => new FlowjigError('invalid', message)
  if (error) throw wrong(z.prettifyError(error).replaceAll('✖ ', ''))
  if (!entry.command === !entry.url) throw wrong('An upstream has either a command or a url.')
  if (entry.type && (entry.type === 'stdio') !== Boolean(entry.command)) {
    throw wrong(`An upstream of type ${entry.type} needs a ${entry.command ? 'url' : 'command'}.`)
  }
  if (entry.url && !entry.url.startsWith('${') && !/^(http|ws)s?:\/\/\S/i.test(entry.url)) {
    throw wrong('The url must begin with http://, https://, ws:// or wss://.')
  }
  return entry
}

export function transportOf({ type, url }: Entry): (typeof transports)[number] {
  if (type || !url) return type ?? 'stdio'
  if (/^ws/i.test(url)) return 'ws'
  return /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http'
}

/** The workspace's `mcpServers`, as written. */
export function readEntries(scope: Scope): Record<string, unknown> {
  const entries = readConfig(scope).mcpServers ?? {}
  if (isRecord(entries)) return entries
  throw new FlowjigError('invalid', `"mcpServers" in ${configPath(scope)} must be an object of servers by name.`)
}

/** `${NAME}`, `${env:NAME}` and `${NAME:-default}`. */
const reference = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g

/** The entry with Flowjig's own variables filled in, and a way to keep its secrets out of messages. */
export function resolveEntry(entry: Entry): { target: Entry; conceal(message: string): string } {
  const secrets = new Set<string>()
  const fill = (written: string) =>
    written.replace(reference, (_, name: string, fallback?: string) => {
      const value = process.env[name] || (fallback ?? process.env[name])
      if (value === undefined) throw new FlowjigError('invalid', `The variable ${name} is not set where Flowjig runs.`)
      if (isSecretKey(name)) secrets.add(value)
      return value
    })
  const target: Entry = JSON.parse(JSON.stringify(entry), (_, value) =>
    typeof value === 'string' ? fill(value) : value,
  )
  // A path or a mode in a variable is what an error message must show, so only what may be a key is hidden.
  for (const [name, value] of Object.entries({
    ...target.env,
    ...target.headers,
    secret: target.oauth?.clientSecret,
  })) {
    const last = value?.split(' ').at(-1) ?? ''
    if (isSecretKey(name) || /^(?=.*\d)[\w+=.-]{16,}$/.test(last)) secrets.add(last)
  }
  const hidden = [...secrets].filter((secret) => secret.length >= 4)
  return {
    target,
    conceal: (message) => redactText(hidden.reduce((all, one) => all.replaceAll(one, redacted), message)),
  }
}

/** The command line or the address, less its secrets. */
export function describeEntry({ command, args = [], url }: Entry): string {
  if (url) return redactText(url.replace(/(?<=[?&][^=&]*=)[^&$][^&]*/g, redacted))
  const words = args.map((arg, index) => {
    const flag = args[index - 1] ?? ''
    if (flag.startsWith('-') && isSecretKey(flag) && !arg.startsWith('${')) return redacted
    return /^[^\s"]+$/.test(arg) ? arg : JSON.stringify(arg)
  })
  return redactText([command, ...words].join(' '))
}
