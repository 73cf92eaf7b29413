import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { onTestFinished } from 'vitest'
import { cli, cliPath, folder } from './harness.ts'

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

/** A real MCP client over Streamable HTTP. `handlers` answer the server's requests, by method. */
export async function httpClient(url, token, { modern = false, handlers = {} } = {}) {
  const capabilities = Object.fromEntries(Object.keys(handlers).map((method) => [method.split('/')[0], {}]))
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities, ...(modern && { versionNegotiation: { mode: 'auto' } }) },
  )
  for (const [method, handler] of Object.entries(handlers)) client.setRequestHandler(method, handler)
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  onTestFinished(() => client.close())
  return client
}

/** The built `flowjig serve` on a free port. `token('--role', 'viewer')` makes a token as a person would. */
export async function serve({ home = folder(), args = [], env = {} } = {}) {
  const own = { FLOWJIG_HOME: home, ...env }
  const server = await listening([cliPath, 'serve', '--port', '0', '--json', ...args], own)
  const token = async (...flags) => (await cli(['token', 'create', '--json', ...flags], { env: own })).json
  return { ...server, home, env: own, token }
}
