import type { JSONRPCMessage, Server, Transport } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { changes } from '../../core/changes.ts'
import type { Message } from '../../gateway/rpc/wire.ts'
import type { Client } from './call.ts'
import type { Offering } from './offering.ts'
import { statelessServer, watchResources } from './stateless.ts'

/** Takes the messages of a host of the 2026 generation off the pipe. */
export function serveStateless(offering: Offering, client: Client, send: (message: Message) => void) {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => send(message as Message),
    close: async () => {},
  }
  let server: Server | undefined
  const served = serveStdio(() => (server = statelessServer(offering, client)), {
    transport,
    onerror: (error) => console.error(error.message),
  })
  const notify = (method: string, params?: Record<string, unknown>) =>
    server?.notification({ method, params }).catch(() => {})
  offering.runtime
    .scope(client.caller.workspace)
    .use(changes)
    .on('list', (name) => notify(`notifications/${name}/list_changed`))
    .on('resource', (params) => notify('notifications/resources/updated', params))

  const listening = new Map<unknown, AbortController>()
  return {
    async receive(message: Message): Promise<void> {
      if (message.method === 'notifications/cancelled') {
        listening.get(message.params?.requestId)?.abort()
        listening.delete(message.params?.requestId)
      } else if (message.method === 'subscriptions/listen') {
        const subscription = new AbortController()
        listening.set(message.id, subscription)
        await watchResources(offering, client, message, subscription.signal)
      }
      transport.onmessage?.(message as JSONRPCMessage)
    },
    close: () => served.close(),
  }
}
