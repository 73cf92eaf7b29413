import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { type ErrorHandler, Hono } from 'hono'
import { z } from 'zod'
import { metrics } from '../../app/admin/metrics.ts'
import { serveSettings } from '../../app/admin/serve-settings.ts'
import { defaultWorkspace } from '../../core/caller.ts'
import { asFlowjigError, FlowjigError, GuardError, messageOf } from '../../core/errors.ts'
import { RpcError } from '../../core/host.ts'
import type { Runtime } from '../../core/runtime.ts'
import { type Offer, offeringOf } from '../mcp/offering.ts'
import { Access, type Env, isLoopback } from './access.ts'
import { apiRoutes } from './api.ts'
import { mcpRoute } from './mcp.ts'
import { pageRoutes } from './pages.ts'
import { Refusal, statusOf } from './refusal.ts'
import { Sessions } from './sessions.ts'

export type ServeOptions = Offer & z.input<typeof serveSettings.schema>

/** Longer than a proxy's or a client's own, so that the server never closes a socket as a request is sent on it. */
const keepAliveTimeout = 125_000

const onError: ErrorHandler<Env> = (thrown, c) => {
  const error = asFlowjigError(thrown)
  const { code, message } = error
  const headers = error instanceof Refusal ? error.headers : {}
  if (c.req.path !== '/mcp') return c.json({ error: { code, message } }, statusOf(error), headers)
  if (error instanceof RpcError) return c.json({ jsonrpc: '2.0', id: null, error: error.rpc }, 400)
  return c.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, statusOf(error), headers)
}

async function startServer(runtime: Runtime, { toolsets, readOnly, ...flags }: ServeOptions) {
  const given = serveSettings.schema.safeParse({ ...runtime.scope(defaultWorkspace).use(serveSettings), ...flags })
  if (!given.success) throw new GuardError(z.prettifyError(given.error))
  const { host, port, publicUrl } = given.data
  if (!isLoopback(host) && !publicUrl) {
    throw new GuardError(`To bind to ${host}, give --public-url: the address of the TLS proxy that clients will use.`)
  }
  const offering = offeringOf(runtime, { toolsets, readOnly })
  const access = new Access(runtime, publicUrl)
  const sessions = new Sessions(offering)

  const app = new Hono<Env>()
  app.use(access.checkAddress)
  app.all('/mcp', access.guard, mcpRoute(offering, sessions))
  app.get('/metrics', access.guard, async (c) => {
    const { prometheus = '' } = await runtime.invoke(
      metrics,
      { prometheus: true, minutes: 10 },
      { caller: c.var.caller },
    )
    return c.body(prometheus, 200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' })
  })
  app.get('/health', (c) => c.text('ok'))
  app.use('/api/*', access.guard)
  app.route('/api', apiRoutes(runtime, { readOnly }))
  app.route('/', pageRoutes())
  app.notFound((c) => onError(new FlowjigError('not-found', 'There is nothing here. See /, /mcp and /api.'), c))
  app.onError(onError)

  const server = createServer({ keepAliveTimeout }, getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  const close = () => {
    access.close()
    sessions.close()
    server.close()
    server.closeAllConnections()
  }
  await once(server.listen(port, host), 'listening').catch((cause) => {
    close()
    const reason = cause.code === 'EADDRINUSE' ? 'It is in use. Choose another with --port.' : messageOf(cause)
    throw new FlowjigError('unavailable', `Flowjig cannot listen on port ${port}. ${reason}`, { cause })
  })
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`
  return { url, publicUrl, signIn: () => access.signIn(), close }
}

/** Serves until the process is told to end. */
export async function serveOverHttp(runtime: Runtime, { json, ...options }: ServeOptions & { json?: boolean }) {
  const { url, publicUrl, signIn, close } = await startServer(runtime, options)
  const at = (path: string) => new URL(path, publicUrl ?? url).href
  // A browser keeps what follows the # to itself, so the secret reaches no proxy's log.
  const addresses = { url, mcp: at('/mcp'), api: at('/api'), console: at(`/#token=${signIn()}`) }
  const lines = [
    `Flowjig is listening on ${url}`,
    `The console, signed in as you: ${addresses.console}`,
    `MCP is at ${addresses.mcp} and the API at ${addresses.api}, for a token from \`flowjig token create\`.`,
  ]
  console.log(json ? JSON.stringify(addresses) : lines.join('\n'))
  await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')])
  close()
}
