// From spawn to the reply to tools/list, for Flowjig alone, with ten upstreams, and for n8n-mcp.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { parseArgs } from 'node:util'
import { median } from './common/median.ts'
import { cli, everything, flowjig, homeWith } from './gateway/programs.ts'

const { values: flags } = parseArgs({ options: { peers: { type: 'string' }, runs: { type: 'string', default: '15' } } })

const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } }

async function timeToTools(args: string[], env: NodeJS.ProcessEnv): Promise<{ ms: number; tools: number }> {
  const start = performance.now()
  const child = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'ignore'] })
  const exited = once(child, 'exit')
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  send({ id: 1, method: 'initialize', params: hello })
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line)
    if (id === 1) {
      send({ method: 'notifications/initialized' })
      send({ id: 2, method: 'tools/list' })
    }
    if (id !== 2) continue
    const ms = performance.now() - start
    child.kill()
    await exited
    return { ms, tools: result.tools.length }
  }
  throw new Error(`${args.join(' ')} ended without listing its tools.`)
}

const withTen = homeWith(Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`server${n}`, everything])))
// As `upstream add` does, this fetches their lists once.
flowjig(['upstream', 'check'], withTen)

const servers: Record<string, [string[], NodeJS.ProcessEnv]> = {
  Flowjig: [[cli, 'mcp'], homeWith({})],
  'Flowjig, ten upstreams': [[cli, 'mcp'], withTen],
}
if (flags.peers) {
  const quiet = {
    N8N_MCP_TELEMETRY_DISABLED: 'true',
    MCP_MODE: 'stdio',
    LOG_LEVEL: 'error',
    DISABLE_CONSOLE_OUTPUT: 'true',
  }
  const path = join(flags.peers, 'node_modules', 'n8n-mcp', 'dist', 'mcp', 'stdio-wrapper.js')
  servers['n8n-mcp'] = [[path], { ...process.env, ...quiet }]
}

const results = Object.entries(servers).map(([name, server]) => ({ name, server, times: [] as number[], tools: 0 }))
// The first round fills the file cache, and is not counted.
for (let round = 0; round <= Number(flags.runs); round++) {
  for (const result of results) {
    const { ms, tools } = await timeToTools(...result.server)
    result.tools = tools
    if (round > 0) result.times.push(ms)
  }
}
const peer = results.find(({ name }) => name === 'n8n-mcp')
console.table(
  results.map(({ name, tools, times }) => ({
    name,
    tools,
    'median ms': Math.round(median(times)),
    ...(peer && { 'of n8n-mcp': +(median(times) / median(peer.times)).toFixed(2) }),
  })),
)
