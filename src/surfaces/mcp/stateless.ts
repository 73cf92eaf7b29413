import { ProtocolError, Server } from '@modelcontextprotocol/server'
import type { Caller } from '../../core/caller.ts'
import { asRpc, type Payload } from '../../core/host.ts'
import type { Message } from '../../gateway/rpc/wire.ts'
import type { Offering } from './offering.ts'
import { answerRound } from './rounds.ts'

/** Serves the 2026 generation through the SDK, which keeps its envelopes, discovery and subscriptions. */
export function statelessServer(offering: Offering, caller: Caller): Server {
  const { serverInfo, capabilities, instructions } = offering
  const server = new Server(serverInfo, { capabilities, instructions })
  // Unlike a handler set by method, this one's results are not checked and copied, so unknown keys survive.
  server.fallbackRequestHandler = ({ method, params = {} }, { mcpReq }) =>
    answerRound(offering, caller, {
      method,
      params,
      envelope: mcpReq.envelope ?? {},
      meta: mcpReq._meta,
      inputResponses: mcpReq.inputResponses,
      requestState: mcpReq.requestState(),
      signal: mcpReq.signal,
      // A host that has left needs no news.
      notify: (method, params) => mcpReq.notify({ method, params }).catch(() => {}),
    }).catch((error) => {
      const { code, message, data } = asRpc(error)
      throw new ProtocolError(code, message, data)
    })
  return server
}

/** The SDK answers `subscriptions/listen` itself, but the upstreams must hear of the resources that it names. */
export async function watchResources(offering: Offering, caller: Caller, message: Message, signal: AbortSignal) {
  const uris = (message.params?.notifications as Payload | undefined)?.resourceSubscriptions
  if (message.method !== 'subscriptions/listen' || !Array.isArray(uris)) return
  await Promise.allSettled(uris.map((uri) => offering.subscribe(String(uri), { caller, signal })))
}
