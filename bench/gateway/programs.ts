import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

// Each home and each server is cleared away on exit.
process.setMaxListeners(0)

const pathOf = (specifier: string) => fileURLToPath(import.meta.resolve(specifier))

export const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url))

export const everything = {
  command: process.execPath,
  args: [pathOf('@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'],
}

/** Node's arguments for the TypeScript program at this file URL. */
export const program = (url: string) => ['--import', import.meta.resolve('tsx'), fileURLToPath(url)]

/** Node's arguments that have a process collect its garbage before it reports its memory. */
export const collecting = [
  '--expose-gc',
  '--import',
  'data:text/javascript,const read = process.memoryUsage; process.memoryUsage = () => (gc(), read())',
]

/** The environment of a Flowjig with a new home, which is removed when this process ends. */
export function homeWith(mcpServers: object): Record<string, string> {
  const home = mkdtempSync(join(tmpdir(), 'flowjig-bench-'))
  process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }))
  writeFileSync(join(home, 'config.json'), JSON.stringify({ mcpServers }))
  return { ...(process.env as Record<string, string>), FLOWJIG_HOME: home }
}

export const flowjig = (args: string[], env: NodeJS.ProcessEnv) =>
  JSON.parse(execFileSync(process.execPath, [cli, ...args, '--json'], { env, encoding: 'utf8' }))

/** Starts a server that ends with this process. */
export function start(args: string[], env = process.env) {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore'] })
  process.on('exit', () => child.kill())
  return child
}

/** For a server that prints its addresses as one line of JSON. */
export async function addressOf(args: string[], env = process.env): Promise<Record<'url' | 'mcp' | 'console', string>> {
  return JSON.parse((await once(createInterface(start(args, env).stdout), 'line'))[0])
}

async function connect(transport: Transport, stateless: boolean): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' }, stateless ? { versionNegotiation: { mode: 'auto' } } : {})
  await client.connect(transport)
  return client
}

export const overStdio = (args: string[], env?: Record<string, string>, stateless = false) =>
  connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }), stateless)

export function overHttp(url: string, token = '', stateless = false) {
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : undefined }
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), stateless)
}

export async function echo(client: Client, message: string): Promise<void> {
  const { content } = await client.callTool({ name: 'echo', arguments: { message } })
  if ((content[0] as { text?: string }).text !== `Echo: ${message}`) throw new Error('A call got the wrong answer.')
}

/** From Flowjig's metrics in Prometheus's format. */
export function memoryIn(metrics: string) {
  const mib = (name: string) => +(Number(new RegExp(`^${name} (\\d+)`, 'm').exec(metrics)?.[1]) / 2 ** 20).toFixed(1)
  return { 'heap MiB': mib('nodejs_heap_size_used_bytes'), 'resident MiB': mib('process_resident_memory_bytes') }
}
