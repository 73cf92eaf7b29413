import { fileURLToPath } from 'node:url'
import type { Caller } from '../../core/caller.ts'
import { type Host, logLevels, type Payload, RpcError, rpcCodes } from '../../core/host.ts'
import type { Call } from '../../core/operation.ts'

/** One request of a host, as either protocol generation carries it. */
export interface Exchange extends Host {
  capabilities: Payload
  signal: AbortSignal
  meta?: Payload
  /** It changes when a host of the 2026 generation comes back with an answer. */
  progressToken?: unknown
}

const needs: Record<string, string> = {
  'elicitation/create': 'elicitation',
  'sampling/createMessage': 'sampling',
  'roots/list': 'roots',
}

const approval = {
  type: 'object',
  properties: { approve: { type: 'boolean', title: 'Approve' } },
  required: ['approve'],
}

/** A host that does not name its roots in this time is taken to have none. */
const rootsWaitMs = 10_000

/** A host that declares no mode has forms alone. */
function elicits({ elicitation }: Payload, mode: unknown): boolean {
  const modes = elicitation as Payload | undefined
  return Boolean(mode === 'url' ? modes?.url : modes && (modes.form || !modes.url))
}

function hostOf(exchange: Exchange): Host {
  const { capabilities, logLevel } = exchange
  return {
    logLevel,
    request: async (method, params, signal = exchange.signal) => {
      const need = needs[method] ?? method
      if (need === 'elicitation' ? elicits(capabilities, params?.mode) : capabilities[need]) {
        return exchange.request(method, params, signal)
      }
      throw new RpcError({ code: rpcCodes.method, message: `The host does not support this kind of ${need}.` })
    },
    notify: (method, params) => {
      const { progressToken } = exchange
      if (method === 'notifications/progress') {
        if (progressToken !== undefined) exchange.notify(method, { ...params, progressToken })
      } else if (isWanted(method, params, logLevel)) exchange.notify(method, params)
    },
  }
}

export const isWanted = (method: string, { level }: Payload, least = 'debug'): boolean =>
  method !== 'notifications/message' || logLevels.indexOf(String(level)) >= logLevels.indexOf(least)

async function rootsOf(host: Host): Promise<string[]> {
  try {
    const { roots } = await host.request('roots/list', undefined, AbortSignal.timeout(rootsWaitMs))
    return (roots as { uri: string }[])
      .filter(({ uri }) => uri.startsWith('file:'))
      .map(({ uri }) => fileURLToPath(uri))
  } catch {
    return []
  }
}

export function callOf(caller: Caller, exchange: Exchange): Call {
  const host = hostOf(exchange)
  let progress = 0
  let roots: Promise<string[]> | undefined
  const ask = async (message: string) => {
    const { action, content } = await host.request('elicitation/create', { message, requestedSchema: approval })
    return action === 'accept' && (content as Payload | undefined)?.approve === true
  }
  return {
    caller,
    host,
    signal: exchange.signal,
    meta: exchange.meta,
    progress: (message) => host.notify('notifications/progress', { progress: ++progress, message }),
    // Whoever holds a token could answer in the person's place.
    ask: !caller.remote && elicits(exchange.capabilities, 'form') ? ask : undefined,
    roots: !caller.remote && exchange.capabilities.roots ? () => (roots ??= rootsOf(host)) : undefined,
  }
}
