import type { JSONRPCMessage, Server, Transport } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Caller } from '../../core/caller.ts'
import { changes } from '../../core/changes.ts'
import type { Payload } from '../../core/host.ts'
import { isRecord } from '../../core/values.ts'
import { envelopeKeys, statelessVersion } from '../../gateway/protocol.ts'
import { Peer } from '../../gateway/rpc/peer.ts'
import type { Message } from '../../gateway/rpc/wire.ts'
import type { Offering } from './offering.ts'
import { answerRound } from './rounds.ts'
import { statelessServer, watchResources } from './stateless.ts'

type Write = (message: Message, resultDefaults?: Payload) => void

const isPlainCall = ({ method, params }: Message) => {
  const meta = params?._meta as Payload
  return (
    method === 'tools/call' &&
    meta[envelopeKeys.version] === statelessVersion &&
    isRecord(meta[envelopeKeys.capabilities])
  )
}

/** Tool calls go round the SDK, so that their payload leaves as the bytes that it came in. */
function callPeer(offering: Offering, caller: Caller, write: Write): Peer {
  const defaults = { resultType: 'complete', _meta: { [envelopeKeys.server]: offering.serverInfo } }
  const reserved = Object.values(envelopeKeys)
  const peer: Peer = new Peer((message) => write(message, defaults), {
    notification: () => {},
    request(method, params, signal) {
      const envelope = params._meta as Payload
      const own = Object.keys(envelope).filter((key) => !reserved.includes(key))
      return answerRound(offering, caller, {
        method,
        params,
        envelope,
        meta: own.length > 0 ? Object.fromEntries(own.map((key) => [key, envelope[key]])) : undefined,
        inputResponses: isRecord(params.inputResponses) ? params.inputResponses : undefined,
        requestState: params.requestState,
        signal,
        notify: (method, params) => peer.notify(method, params),
      })
    },
  })
  return peer
}

/** Takes the messages of a host of the 2026 generation off the pipe. */
export function serveStateless(offering: Offering, caller: Caller, send: Write) {
  const calls = callPeer(offering, caller, send)
  const transport: Transport = {
    start: async () => {},
    send: async (message) => send(message as Message),
    close: async () => {},
  }
  let server: Server | undefined
  const served = serveStdio(() => (server = statelessServer(offering, caller)), {
    transport,
    onerror: (error) => console.error(error.message),
  })
  const notify = (method: string, params?: Record<string, unknown>) =>
    server?.notification({ method, params }).catch(() => {})
  offering.runtime
    .scope(caller.workspace)
    .use(changes)
    .on('list', (name) => notify(`notifications/${name}/list_changed`))
    .on('resource', (params) => notify('notifications/resources/updated', params))

  const listening = new Map<unknown, AbortController>()
  return {
    async receive(message: Message): Promise<void> {
      if (isPlainCall(message)) return calls.receive(message)
      if (message.method === 'notifications/cancelled') {
        void calls.receive(message)
        listening.get(message.params?.requestId)?.abort()
        listening.delete(message.params?.requestId)
      } else if (message.method === 'subscriptions/listen') {
        const subscription = new AbortController()
        listening.set(message.id, subscription)
        await watchResources(offering, caller, message, subscription.signal)
      }
      transport.onmessage?.(message as JSONRPCMessage)
    },
    close() {
      calls.close(new Error('The host has left.'))
      return served.close()
    },
  }
}
