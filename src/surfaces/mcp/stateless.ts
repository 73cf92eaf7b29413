import { ProtocolError, Server, type ServerContext } from '@modelcontextprotocol/server'
import { asRpc, type Payload } from '../../core/host.ts'
import { envelopeKeys } from '../../gateway/protocol.ts'
import type { Message } from '../../gateway/rpc/wire.ts'
import { type Client, callOf, type Exchange } from './call.ts'
import type { Offering } from './offering.ts'
import { Conversation, type Parked, waiting } from './waiting.ts'

/** Only these may end in `input_required`. */
const mayAsk = ['tools/call', 'prompts/get', 'resources/read']

/** The part of an exchange that belongs to one round trip. */
function legOf({ mcpReq }: ServerContext): Pick<Exchange, 'notify' | 'progressToken'> {
  const envelope: Payload = mcpReq.envelope ?? {}
  return {
    progressToken: mcpReq._meta?.progressToken,
    notify: (method, params) => {
      if (method === 'notifications/message' && !envelope[envelopeKeys.logLevel]) return
      // A host that has left needs no news.
      mcpReq.notify({ method, params }).catch(() => {})
    },
  }
}

function begin(offering: Offering, client: Client, params: Payload, request: ServerContext): Parked {
  const { method, _meta: meta } = request.mcpReq
  const envelope: Payload = request.mcpReq.envelope ?? {}
  const conversation = new Conversation()
  const exchange: Exchange = {
    ...legOf(request),
    capabilities: mayAsk.includes(method) ? (envelope[envelopeKeys.capabilities] as Payload) : {},
    logLevel: envelope[envelopeKeys.logLevel] as string | undefined,
    signal: conversation.signal,
    meta,
    request: (...question) => conversation.ask(...question),
  }
  conversation.start(offering.answer(method, params, callOf(client, exchange)))
  return { conversation, exchange }
}

async function answer(offering: Offering, client: Client, params: Payload, request: ServerContext): Promise<Payload> {
  const { workspace, session } = client.caller
  const { inputResponses, requestState, signal } = request.mcpReq
  const calls = offering.runtime.scope(workspace).use(waiting)
  const ticket = requestState<string>()
  const call = ticket ? calls.take(session, ticket) : begin(offering, client, params, request)
  Object.assign(call.exchange, legOf(request))
  if (ticket) call.conversation.answer(inputResponses)
  const next = await call.conversation.next(signal)
  if ('result' in next) return next.result
  return { resultType: 'input_required', inputRequests: next.questions, requestState: calls.park(session, call) }
}

/** Serves the 2026 generation through the SDK, which keeps its envelopes, discovery and subscriptions. */
export function statelessServer(offering: Offering, client: Client): Server {
  const { serverInfo, capabilities, instructions } = offering
  const server = new Server(serverInfo, { capabilities, instructions })
  // Unlike a handler set by method, this one's results are not checked and copied, so unknown keys survive.
  server.fallbackRequestHandler = ({ params = {} }, request) =>
    answer(offering, client, params, request).catch((error) => {
      const { code, message, data } = asRpc(error)
      throw new ProtocolError(code, message, data)
    })
  return server
}

/** The SDK answers `subscriptions/listen` itself, but the upstreams must hear of the resources that it names. */
export async function watchResources(offering: Offering, { caller }: Client, message: Message, signal: AbortSignal) {
  const uris = (message.params?.notifications as Payload | undefined)?.resourceSubscriptions
  if (message.method !== 'subscriptions/listen' || !Array.isArray(uris)) return
  await Promise.allSettled(uris.map((uri) => offering.subscribe(String(uri), { caller, signal })))
}
