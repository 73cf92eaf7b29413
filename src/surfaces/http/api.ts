import { type Context, Hono } from 'hono'
import { type SSEStreamingApi, streamSSE } from 'hono/streaming'
import type { Caller } from '../../core/caller.ts'
import { asFlowjigError, FlowjigError, GuardError, messageOf } from '../../core/errors.ts'
import type { Call, Operation } from '../../core/operation.ts'
import { mayCall } from '../../core/permission.ts'
import type { Runtime } from '../../core/runtime.ts'
import { version } from '../../platform/package.ts'
import type { Env } from './access.ts'
import { pushEvents } from './events.ts'
import { openApi } from './openapi.ts'
import { Refusal } from './refusal.ts'

/** What `GET /api` tells a token's holder about themselves. */
export type Identity = Pick<Caller, 'name' | 'kind' | 'role' | 'workspace' | 'remote'> & {
  version: string
  operations: string[]
}

/** Proxies and clients give up on a response that stays silent. */
const keepAliveMs = 15_000

function inputOf(c: Context<Env>): unknown {
  // The decoder drops a byte order mark.
  const text = new TextDecoder().decode(c.var.body)
  try {
    return text.trim() ? JSON.parse(text) : {}
  } catch (error) {
    throw new GuardError(`The body is not JSON: ${messageOf(error)}`)
  }
}

export type Send = (event: string, data: unknown) => Promise<void>

function eventStream(c: Context<Env>, produce: (send: Send) => Promise<void>): Response {
  c.header('x-accel-buffering', 'no')
  return streamSSE(c, async (stream: SSEStreamingApi) => {
    const timer = setInterval(() => stream.write(': keep-alive\n\n'), keepAliveMs).unref()
    const send: Send = (event, data) => stream.writeSSE({ event, data: JSON.stringify(data) })
    await produce(send).catch((thrown) => {
      const { code, message } = asFlowjigError(thrown)
      return send('error', { error: { code, message } })
    })
    clearInterval(timer)
  })
}

/** Each operation as `POST /<name>`. The caller is already known. */
export function apiRoutes(runtime: Runtime, { readOnly }: { readOnly?: boolean }): Hono<Env> {
  const offered = ({ effect }: Operation) => !readOnly || effect === 'read'
  const usable = (caller: Caller) => [...runtime.operations.values()].filter((op) => offered(op) && mayCall(caller, op))

  async function answer(c: Context<Env>, name: string, progress?: Call['progress']) {
    const call = { caller: c.var.caller, signal: c.req.raw.signal, progress }
    const operation = await runtime.context(call).find(name)
    if (operation && !offered(operation)) {
      throw new FlowjigError('denied', `${name} changes things, and this server was started with --read-only.`)
    }
    return runtime.invoke(name, inputOf(c), call)
  }

  return new Hono<Env>()
    .use((c, next) => {
      c.header('cache-control', 'no-store')
      return next()
    })
    .get('/', (c) => {
      const { name, kind, role, workspace, remote } = c.var.caller
      const operations = usable(c.var.caller).map((operation) => operation.name)
      return c.json({ name, kind, role, workspace, remote, version, operations } satisfies Identity)
    })
    .get('/openapi.json', async (c) => c.json(openApi((await runtime.list({ caller: c.var.caller })).filter(offered))))
    .get('/events', (c) => eventStream(c, (send) => pushEvents(runtime, c.var.caller, send, c.req.raw.signal)))
    .post('/:name', async (c) => {
      const name = c.req.param('name')
      if (!c.req.header('accept')?.startsWith('text/event-stream')) return c.json(await answer(c, name))
      return eventStream(c, async (send) =>
        send('result', await answer(c, name, (message) => void send('progress', { message }))),
      )
    })
    .all('/:name', () => {
      throw new Refusal('usage', 405, 'Call an operation with POST and a JSON body.', { allow: 'POST' })
    })
    .all('*', () => {
      throw new FlowjigError('not-found', 'There is no such route. /api/openapi.json lists them.')
    })
}
