import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { FlowjigError, GuardError, messageOf } from '../core/errors.ts'
import type { Context } from '../core/operation.ts'
import { hasRole } from '../core/permission.ts'
import { updateConfig } from '../platform/config.ts'
import { describeEntry, type Entry, parseEntry, readEntries, resolveEntry, transportOf } from './config.ts'
import { removeKeptFiles } from './files.ts'
import { allLists } from './lists.ts'
import type { Status } from './operations.ts'
import { upstreams } from './service.ts'
import type { Configured } from './upstreams.ts'

/** Whether a command line starts Flowjig, directly or through a runner such as npx. */
const startsFlowjig = ({ command = '', args = [] }: Entry) =>
  args.includes('mcp') &&
  [command, ...args].some((word) => /(^|[\\/])flowjig(@[^\\/]*|\.cmd|[\\/]dist[\\/]cli\.js)?$/i.test(word))

/** The entry as it will be stored, or an error that says why it will not be. */
export function admit(name: string, written: unknown, folder = process.cwd()): Entry {
  if (!/^[^\p{C}]{1,200}$/u.test(name) || name === '__proto__')
    throw new GuardError('A name has 1 to 200 visible characters.')
  if (name === 'macro') throw new GuardError('The name macro is the prefix of macros. Choose another.')
  const entry = parseEntry(written)
  if (startsFlowjig(entry)) throw new GuardError('Flowjig cannot be its own upstream.')
  // Hosts start Flowjig in a folder of their choosing, where a relative path would lead nowhere.
  const isRelative = (word = '') => /[\\/.]/.test(word) && !isAbsolute(word) && existsSync(join(folder, word))
  const needsFolder = entry.command && !entry.cwd && [entry.command, ...(entry.args ?? [])].some(isRelative)
  return needsFolder ? { ...entry, cwd: folder } : entry
}

type Entries = Record<string, unknown>

export async function store(context: Context, change: (entries: Entries) => Entries): Promise<void> {
  updateConfig(context, () => ({ mcpServers: change(readEntries(context)) }))
  await (await context.use(upstreams)).sync()
}

function statusOf(name: string, { upstream, problem }: Configured): Status {
  if (!upstream) return { name, state: 'failed', problem }
  const { entry, dialer, lists } = upstream
  const { serverInfo, protocolVersion, instructions } = dialer.connection?.greeting ?? {}
  const waiting = dialer.dialling ? 'connecting' : dialer.problem ? 'failed' : 'idle'
  return {
    name,
    state: entry.disabled ? 'disabled' : dialer.connection ? 'connected' : waiting,
    transport: transportOf(entry),
    target: describeEntry(entry),
    tools: lists.get('tools') && upstream.tools().length,
    resources: lists.get('resources')?.length,
    prompts: lists.get('prompts')?.length,
    server: serverInfo && [serverInfo.name, serverInfo.version].join(' '),
    protocolVersion,
    instructions,
    problem: dialer.problem,
  }
}

/** The upstreams that the caller may use. */
export async function list(context: Context): Promise<Status[]> {
  const all = await context.use(upstreams)
  await all.sync()
  return [...all.configured]
    .filter(([, { upstream }]) => hasRole(context.caller, upstream?.role ?? 'admin'))
    .map(([name, configured]) => statusOf(name, configured))
}

/** Tries at once, whatever the back-off, and fetches the lists afresh. */
export async function check(only: string | undefined, context: Context): Promise<Status[]> {
  const all = await context.use(upstreams)
  const statuses = (await list(context)).filter(({ name }) => only === undefined || name === only)
  if (only !== undefined && statuses.length === 0) {
    throw new FlowjigError('denied', `The upstream ${only} needs the ${all.named(only).role} role.`)
  }
  const checks = statuses.map(async (status): Promise<Status> => {
    const configured = all.configured.get(status.name)
    const upstream = configured?.upstream
    if (!upstream || upstream.entry.disabled) return status
    if (status.state === 'failed') await upstream.dialer.hangUp()
    try {
      await Promise.all(allLists.map((kind) => upstream.fetch(kind, context.signal)))
      return statusOf(status.name, configured)
    } catch (error) {
      context.signal?.throwIfAborted()
      const after = statusOf(status.name, configured)
      return { ...after, state: 'failed', problem: after.problem ?? upstream.dialer.explain(messageOf(error)) }
    }
  })
  return Promise.all(checks)
}

/** `flowjig upstream add docs https://…` gives the address in the command's place. */
export function entryFrom({ name, ...given }: { name: string } & Record<string, unknown>): Entry {
  const isAddress = /^(http|ws)s?:\/\//i.test(String(given.command)) && !given.url
  return admit(name, isAddress ? { ...given, command: undefined, url: given.command } : given)
}

export async function add(name: string, entry: Entry, context: Context): Promise<Status[]> {
  await store(context, (entries) => {
    if (!Object.hasOwn(entries, name)) return { ...entries, [name]: entry }
    throw new FlowjigError('conflict', `There is already an upstream ${name}. Remove it first, or choose another name.`)
  })
  return check(name, context)
}

export async function remove(name: string, context: Context): Promise<void> {
  // This throws the error that names the upstreams that there are.
  if (!Object.hasOwn(readEntries(context), name)) (await context.use(upstreams)).named(name)
  await store(context, ({ [name]: _, ...rest }) => rest)
  removeKeptFiles(context, name)
}

export async function login(name: string, context: Context): Promise<Status[]> {
  const { entry, dialer } = (await context.use(upstreams)).named(name)
  await (await import('./oauth.ts')).signIn(context, name, resolveEntry(entry).target)
  await dialer.hangUp()
  return check(name, context)
}
