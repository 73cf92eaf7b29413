import {
  type AuthProvider,
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { RpcError } from '../../core/host.ts'
import type { Entry } from '../config.ts'
import { isStateless } from '../protocol.ts'
import type { Id, Message } from '../rpc/wire.ts'
import { endsWithin } from '../waits.ts'
import { type Link, type LinkEvents, Undelivered } from './link.ts'
import { paramHeaders } from './param-headers.ts'

interface Access {
  authProvider?: AuthProvider
  /** What to tell the person when the upstream wants a sign-in. */
  advice: string
}

/** Errors of a connection that was never made. */
const unreached = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/

function rpcErrorIn(body: unknown): RpcError | undefined {
  try {
    const { error } = JSON.parse(String(body))
    return typeof error.code === 'number' ? new RpcError(error) : undefined
  } catch {
    return undefined
  }
}

function explain(error: unknown, { advice }: Access): Error {
  const status = error instanceof SdkHttpError ? error.status : error instanceof SseError ? error.code : undefined
  if (status === 401 || error instanceof UnauthorizedError)
    return new FlowjigError('denied', `It answered 401. ${advice}`)
  if (status) {
    const body = error instanceof SdkHttpError ? error.data.text : ''
    const said = `It answered HTTP ${status}. ${rpcErrorIn(body)?.message ?? String(body ?? '').slice(0, 300)}`.trim()
    // A server that has restarted turns the old session away: with 404 by the specification, often with 400.
    return [400, 404, 405].includes(status) ? new Undelivered(said, status) : new FlowjigError('unavailable', said)
  }
  let cause = error as NodeJS.ErrnoException
  while (cause?.cause) cause = cause.cause as NodeJS.ErrnoException
  const said = cause?.message || cause?.code || messageOf(error)
  if (unreached.test(String(cause?.code))) return new Undelivered(`It cannot be reached: ${said}.`)
  return new FlowjigError('unavailable', `The connection failed: ${said}.`)
}

export function openHttp({ url = '', headers }: Entry, events: LinkEvents, access: Access): Link {
  const options = { requestInit: { headers }, authProvider: access.authProvider }
  const session = new StreamableHTTPClientTransport(new URL(url), options)
  session.onmessage = (message) => events.message(message)
  session.onerror = ({ message }) => {
    if (message.startsWith('Maximum reconnection') && streams.size === 0) events.lost('Its event stream ended.')
  }
  const started = session.start()
  const streams = new Map<Id, StreamableHTTPClientTransport>()

  /** Each request has a transport of its own, so that what comes on its stream is known to be about it. */
  async function request(message: Message, id: Id): Promise<void> {
    const { sessionId, protocolVersion } = session
    const stream = new StreamableHTTPClientTransport(new URL(url), { ...options, sessionId, protocolVersion })
    const { name, arguments: input } = message.params ?? {}
    const headers =
      message.method === 'tools/call' && isStateless(message) ? paramHeaders(events.schemaOf(name), input) : {}
    streams.set(id, stream)
    await stream.start()
    try {
      await new Promise<void>((resolve, reject) => {
        stream.onclose = resolve
        stream.onmessage = (received) => {
          events.message(received, id)
          // A server ends the stream after its answer, which keeps the socket for the next request.
          if (!('method' in received)) resolve()
        }
        const onRequestStreamEnd = () => reject(new Error('the stream ended before the answer'))
        stream.send(message as JSONRPCMessage, { onRequestStreamEnd, headers }).catch(reject)
      })
    } finally {
      streams.delete(id)
    }
  }

  return {
    async send(message) {
      await started
      const { id, method, params } = message
      const cancelled = method === 'notifications/cancelled' ? streams.get(params?.requestId as Id) : undefined
      try {
        if (method && method !== 'initialize' && id !== undefined) await request(message, id as Id)
        else if (!cancelled || !isStateless(message)) await session.send(message as JSONRPCMessage)
      } catch (error) {
        throw explain(error, access)
      } finally {
        await cancelled?.close()
      }
    },
    setVersion: (version) => session.setProtocolVersion(version),
    async close() {
      await endsWithin(500, session.terminateSession())
      await Promise.all([session, ...streams.values()].map((transport) => transport.close()))
    },
  }
}

export function openSse({ url = '', headers }: Entry, events: LinkEvents, access: Access): Link {
  const transport = new SSEClientTransport(new URL(url), {
    requestInit: { headers },
    authProvider: access.authProvider,
  })
  transport.onmessage = (message) => events.message(message)
  const started = transport.start().then(() => {
    // The stream would reconnect by itself, but to a new session that was never initialised.
    transport.onerror = (error) => error instanceof SseError && events.lost('Its event stream ended.')
  })
  return {
    send: (message) =>
      started
        .then(() => transport.send(message as JSONRPCMessage))
        .catch((error) => Promise.reject(explain(error, access))),
    setVersion: (version) => transport.setProtocolVersion(version),
    close: () => transport.close(),
  }
}
