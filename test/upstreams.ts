import { createRequire } from 'node:module'
import { join } from 'node:path'
import { folder } from './harness.ts'

const require = createRequire(import.meta.url)
const reference = (name, args = [], env = {}) => ({
  command: process.execPath,
  args: [require.resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  env,
})

/** The official reference servers, as entries of `mcpServers`. */
export const everythingServer = () => reference('everything', ['stdio'])
export const filesystemServer = (...roots) => reference('filesystem', roots)
export const memoryServer = (file = join(folder(), 'memory.jsonl')) =>
  reference('memory', [], { MEMORY_FILE_PATH: file })

/** A new FLOWJIG_HOME whose config.json holds these upstreams. */
export const homeWith = (mcpServers, settings = {}) =>
  folder({ 'config.json': JSON.stringify({ mcpServers, ...settings }) })
