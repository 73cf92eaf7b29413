import { z } from 'zod'
import type { DocumentList } from '../core/capability.ts'
import type { Payload } from '../core/host.ts'
import { type Context, operation } from '../core/operation.ts'
import { hasRole } from '../core/permission.ts'
import { type ListKind, listKinds } from './lists.ts'
import { fullName, listedName } from './names.ts'
import { upstreams } from './service.ts'
import type { Upstream } from './upstream.ts'
import { variablesIn } from './uri-template.ts'
import { endsWithin } from './waits.ts'

/** Many servers change these lists without a word, so a running one is asked again, and briefly waited for. */
const fresh = { forMs: 5000, waitMs: 250 }

const payload = z.custom<Payload>()

/** Runs work on an upstream as an operation, so that its role is checked and the call audited. */
const relay = (upstream: Upstream, method: string, params: Payload, context: Context, work?: () => Promise<Payload>) =>
  context.invoke(
    operation({
      name: fullName(upstream.name, method),
      description: `${method} on an upstream.`,
      input: payload,
      output: payload,
      effect: 'read',
      role: upstream.role,
      handler: (_, inner) => work?.() ?? upstream.request(method, params, inner),
    }),
    params,
    { meta: context.meta },
  )

async function usable(kind: DocumentList, context: Context): Promise<Upstream[]> {
  const all = await context.use(upstreams)
  await all.discover(kind)
  return all.active.filter(({ role }) => hasRole(context.caller, role))
}

/** Prompts are named as tools are. URIs stay as they are, so that the links in results still lead somewhere. */
function promptsOf(among: Upstream[]): Map<string, { upstream: Upstream; prompt: Payload }> {
  const named = new Map()
  for (const upstream of among) {
    for (const prompt of upstream.lists.get('prompts') ?? []) {
      const wanted = listedName(upstream.name, String(prompt.name), upstream.entry.prefix)
      named.set(named.has(wanted) ? listedName(upstream.name, String(prompt.name)) : wanted, { upstream, prompt })
    }
  }
  return named
}

export async function list(kind: DocumentList, context: Context): Promise<Payload[]> {
  const among = await usable(kind, context)
  const stale = among.filter(({ dialer, lists }) => dialer.connection && lists.ageMs(kind) > fresh.forMs)
  await endsWithin(fresh.waitMs, Promise.allSettled(stale.map((upstream) => upstream.fetch(kind))))
  if (kind === 'prompts') return [...promptsOf(among)].map(([name, { prompt }]) => ({ ...prompt, name }))
  return among.flatMap(({ lists }) => lists.get(kind) ?? [])
}

/** The upstream that lists this URI or a template for it. Failing that, the running ones: a result may have linked it. */
async function holdersOf(uri: string, context: Context): Promise<Upstream[]> {
  const among = await usable('resources', context)
  const lister = among.find(({ lists }) => lists.get('resources')?.some((resource) => resource.uri === uri))
  if (lister) return [lister]
  for (const upstream of among) {
    for (const { uriTemplate } of upstream.lists.get('resourceTemplates') ?? []) {
      if (uriTemplate === uri || (await variablesIn(String(uriTemplate), uri).catch(() => {}))) return [upstream]
    }
  }
  return among.filter(({ dialer }) => dialer.connection?.greeting.capabilities.resources)
}

export async function answer(method: string, { _meta, ...params }: Payload, context: Context) {
  const ref = params.ref as Payload | undefined
  const { uri, name } = ref ?? params
  if (typeof uri === 'string') {
    const reads = (await holdersOf(uri, context)).map((upstream) => relay(upstream, method, params, context))
    return reads.length === 1 ? reads[0] : Promise.any(reads).catch(() => undefined)
  }
  const among = await usable('prompts', context)
  if (!promptsOf(among).has(String(name))) {
    const owner = (await context.use(upstreams)).ownerOf(String(name))
    const asked = owner ? [owner] : among.filter(({ entry, dialer }) => entry.prefix === false && dialer.connection)
    await Promise.all(asked.map((upstream) => upstream.fetch('prompts', context.signal)))
  }
  const found = promptsOf(among).get(String(name))
  if (!found) return undefined
  const own = { name: found.prompt.name }
  return relay(found.upstream, method, ref ? { ...params, ref: { ...ref, ...own } } : { ...params, ...own }, context)
}

export async function subscribe(uri: string, context: Context): Promise<void> {
  const watch = (upstream: Upstream) =>
    relay(upstream, 'resources/subscribe', { uri }, context, async () => {
      await upstream.watch(uri, context.signal)
      return {}
    })
  const watches = (await holdersOf(uri, context)).map(watch)
  await (watches.length === 1 ? watches[0] : Promise.allSettled(watches))
}

/** One upstream's own answer to a method, or one of its lists, fetched afresh. */
export async function browse(name: string, what: string, params: Payload, context: Context): Promise<Payload> {
  const upstream = (await context.use(upstreams)).named(name)
  if (!Object.hasOwn(listKinds, what)) return relay(upstream, what, params, context)
  const kind = what as ListKind
  return relay(upstream, listKinds[kind].method, {}, context, async () => ({
    [kind]: await upstream.fetch(kind, context.signal),
  }))
}
