import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished } from 'vitest'
import { z } from 'zod'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { cliPath, folder } from './harness.ts'

/** For what happens in another process, on a machine of any speed. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 50 })

/** Starts a program that prints one line of JSON when it is ready, and ends it with the test. */
export async function listening(args, env = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  const stop = (signal = 'SIGTERM') => child.kill(signal) && exited
  onTestFinished(() => stop())
  const failed = exited.then(() => Promise.reject(new Error(`${args.join(' ')} ended before it listened.`)))
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed])
  return { ...JSON.parse(line), pid: child.pid, stop }
}

async function connect(transport, { modern = false, handlers = {} }) {
  const capabilities = Object.fromEntries(Object.keys(handlers).map((method) => [method.split('/')[0], {}]))
  const negotiation = modern && { versionNegotiation: { mode: { pin: '2026-07-28' } } }
  const client = new Client({ name: 'test', version: '1' }, { capabilities, ...negotiation })
  for (const [method, handler] of Object.entries(handlers)) client.setRequestHandler(method, handler)
  await client.connect(transport)
  onTestFinished(() => client.close())
  const heard = []
  client.fallbackNotificationHandler = async (notification) => void heard.push(notification)
  // The SDK's own methods drop the keys that they do not know.
  const raw = (method, params = {}, options = {}) => client.request({ method, params }, z.any(), options)
  const text = async (name, input = {}, options = {}) =>
    (await raw('tools/call', { name, arguments: input }, options)).content[0].text
  const tools = async () => (await raw('tools/list')).tools.map(({ name }) => name)
  return Object.assign(client, { heard, raw, text, tools })
}

/** A real MCP client over Streamable HTTP. `handlers` answer the server's requests, by method. */
export function httpClient(url, token, options = {}) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), options)
}

/** The same, of any server on stdio. */
export const stdioClient = (server, options = {}) =>
  connect(new StdioClientTransport({ stderr: 'ignore', ...server }), options)

/** The same, of the built `flowjig mcp` with this home. */
export function gatewayClient(home, { args = [], env = {}, ...options } = {}) {
  const server = { command: process.execPath, args: [cliPath, 'mcp', ...args] }
  return stdioClient({ ...server, env: { ...process.env, FLOWJIG_HOME: home, ...env } }, options)
}

/** The built `flowjig serve` on a free port. `token({ role: 'viewer' })` makes a token for it. */
export async function serve({ home = folder(), args = [], env = {} } = {}) {
  const own = { FLOWJIG_HOME: home, ...env }
  const server = await listening([cliPath, 'serve', '--port', '0', '--json', ...args], own)
  const runtime = createRuntime({ home })
  onTestFinished(() => runtime.close())
  const token = (terms = {}) => runtime.invoke('token_create', terms, { caller: localCaller('person', 'test') })
  return { ...server, home, env: own, token }
}
