import { createMcpHandler } from '@modelcontextprotocol/server'
import type { Context } from 'hono'
import type { Caller } from '../../core/caller.ts'
import { changes } from '../../core/changes.ts'
import { service } from '../../core/services.ts'
import type { Message } from '../../gateway/rpc/wire.ts'
import type { Offering } from '../mcp/offering.ts'
import { statelessServer, watchResources } from '../mcp/stateless.ts'
import type { Env } from './access.ts'

/** One for each workspace, so that its changes reach only its own listeners. */
const handlers = service((scope) => {
  const handler = createMcpHandler(
    ({ authInfo }) => statelessServer(authInfo?.extra?.offering as Offering, authInfo?.extra?.caller as Caller),
    { legacy: 'reject' },
  )
  scope
    .use(changes)
    .on('list', (name) => handler.notify[`${name}Changed`]())
    .on('resource', ({ uri }) => handler.notify.resourceUpdated(uri))
  scope.onClose(() => handler.close())
  return handler
})

/** Answers one request of the 2026 generation. */
export async function answerStateless(offering: Offering, caller: Caller, message: Message, c: Context<Env>) {
  if (message.method === 'subscriptions/listen') {
    const listening = new AbortController()
    c.env.outgoing.on('close', () => listening.abort())
    await watchResources(offering, caller, message, listening.signal)
  }
  const authInfo = { token: '', clientId: caller.name, scopes: [], extra: { offering, caller } }
  return offering.runtime.scope(caller.workspace).use(handlers).fetch(c.req.raw, { authInfo, parsedBody: message })
}
