import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import type { Context, Handler } from 'hono'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import { RpcError, rpcCodes } from '../../core/host.ts'
import { isRecord } from '../../core/values.ts'
import { isStateless, sessionVersions } from '../../gateway/protocol.ts'
import { decode, type Message } from '../../gateway/rpc/wire.ts'
import type { Offering } from '../mcp/offering.ts'
import type { Env } from './access.ts'
import { Refusal } from './refusal.ts'
import type { Sessions } from './sessions.ts'

const maxBatch = 100

function messagesOf(c: Context<Env>): Message | Message[] {
  if (!/^application\/json\b/i.test(c.env.incoming.headers['content-type'] ?? '')) {
    throw new Refusal('usage', 415, 'Send the message as application/json.')
  }
  let body: unknown
  try {
    body = decode(c.var.body)
  } catch {
    throw new RpcError({ code: rpcCodes.parse, message: 'The body is not JSON.' })
  }
  const messages = [body].flat()
  if (messages.length === 0 || messages.length > maxBatch || !messages.every(isRecord)) {
    throw new GuardError(`The body is one JSON-RPC message, or up to ${maxBatch} in an array.`)
  }
  if (messages.length > 1) c.var.spend(messages.length - 1)
  return body as Message
}

/** Streamable HTTP, for both protocol generations. */
export function mcpRoute(offering: Offering, sessions: Sessions): Handler<Env> {
  let stateless: Promise<typeof import('./stateless.ts')> | undefined
  return async (c) => {
    const { incoming, outgoing } = c.env
    const { token, caller } = c.var
    const { method = '', headers } = incoming
    if (!['POST', 'GET', 'DELETE'].includes(method)) {
      throw new Refusal('usage', 405, 'MCP takes POST, GET and DELETE.', { allow: 'POST, GET, DELETE' })
    }
    // So a token that can approve is never left in a host's configuration, where its model could read it.
    if (token.kind === 'person') {
      throw new FlowjigError(
        'denied',
        "This token is a person's. Give an MCP client an agent's, from `flowjig token create`.",
      )
    }
    const body = method === 'POST' ? messagesOf(c) : undefined
    if (isStateless(body)) {
      stateless ??= import('./stateless.ts')
      return (await stateless).answerStateless(offering, caller, body, c)
    }

    const opens = (body as Message | undefined)?.method === 'initialize'
    const { 'mcp-session-id': id, 'mcp-protocol-version': version } = headers as Record<string, string | undefined>
    if (!opens && version && !sessionVersions.includes(version)) {
      throw new GuardError(`A session speaks one of these revisions of MCP: ${sessionVersions.join(', ')}.`)
    }
    if (!opens && !id)
      throw new GuardError('Send initialize first, and then its Mcp-Session-Id header with each request.')
    const session = opens ? sessions.begin(token.id, caller) : sessions.get(token.id, id as string)
    if (method === 'DELETE') {
      sessions.end(token.id, session.id)
      return c.body(null, 200)
    }
    if (method === 'GET') session.listen(outgoing)
    else await session.post(body, outgoing)
    return RESPONSE_ALREADY_SENT
  }
}
