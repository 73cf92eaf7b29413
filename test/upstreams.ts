import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { folder } from './harness.ts'
import { listening } from './serve.ts'

const require = createRequire(import.meta.url)
const reference = (args, env = {}) => ({ command: process.execPath, args, env })

/** The official reference servers, as entries of `mcpServers`. */
export const everythingServer = () =>
  reference([require.resolve('@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'])
export const filesystemServer = (...roots) =>
  reference([require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'), ...roots])
export const memoryServer = (file = join(folder(), 'memory.jsonl')) =>
  reference([require.resolve('@modelcontextprotocol/server-memory/dist/index.js')], { MEMORY_FILE_PATH: file })

/** A new FLOWJIG_HOME whose config.json holds these upstreams. */
export const homeWith = (mcpServers, settings = {}) =>
  folder({ 'config.json': JSON.stringify({ mcpServers, ...settings }) })

/** Node's arguments for one of the programs. */
export const program = (name) => [
  '--import',
  import.meta.resolve('tsx'),
  join(import.meta.dirname, 'programs', `${name}.ts`),
]

/** An upstream that misbehaves on request: see programs/probe.ts. */
export const probeServer = (env = {}, transport = 'stdio') => ({
  command: process.execPath,
  args: [...program('probe'), transport],
  env,
})

/** Starts `everything` or `probe` on loopback, over http, sse, ws or stateless (2026 HTTP). */
export const networkServer = (name, transport, { port = 0, env = {} } = {}) =>
  listening([...program(name), transport, String(port)], env)

/** A file for the probe's notes, and the lines in it so far. */
export function probeLog() {
  const path = join(folder({ log: '' }), 'log')
  return {
    env: { PROBE_LOG: path },
    lines: (start) =>
      readFileSync(path, 'utf8')
        .split('\n')
        .filter((line) => line.startsWith(start)),
  }
}

/** A process that has ended but has not been reaped does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return !(existsSync('/proc') && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
  } catch {
    return false
  }
}
