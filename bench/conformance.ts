// The official conformance suite against one server: directly, and through Flowjig with the server on each transport.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { parseArgs } from 'node:util'
import * as run from './gateway/programs.ts'

const { peers, node = process.execPath } = parseArgs({
  options: { peers: { type: 'string' }, node: { type: 'string' } },
}).values
if (!peers) throw new Error('Usage: npm run bench -- conformance --peers FOLDER [--node NODE_22]')
const suite = join(peers, 'node_modules', '@modelcontextprotocol', 'conformance', 'dist', 'index.js')
const server = run.program(import.meta.resolve('./conformance/server.ts'))

/** The suite cannot send a token. This adds one, and passes all else on as it is, Host and Origin too. */
async function withToken(url: string, token: string): Promise<string> {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` }
    const forwarded = request(url, { method: incoming.method, headers }, (response) => {
      outgoing.writeHead(response.statusCode ?? 502, response.headers).flushHeaders()
      pipeline(response, outgoing, () => {})
    })
    pipeline(incoming, forwarded, () => {})
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`
}

async function through(transport: string): Promise<string> {
  const upstream =
    transport === 'stdio'
      ? { command: process.execPath, args: server }
      : { type: transport, url: (await run.addressOf([...server, transport])).url }
  const env = run.homeWith({ suite: { ...upstream, prefix: false } })
  run.flowjig(['upstream', 'check'], env)
  const { mcp } = await run.addressOf([run.cli, 'serve', '--port', '0', '--json'], env)
  return withToken(mcp, run.flowjig(['token', 'create'], env).token)
}

/** The number of passed and of failed checks, by scenario. */
async function scenariosAt(url: string): Promise<Map<string, number[]>> {
  const output = await new Promise<string>((resolve) =>
    execFile(node, [suite, 'server', '--url', url, '--suite', 'all'], (_, stdout, stderr) => resolve(stdout + stderr)),
  )
  const rows = [...output.matchAll(/^\S+ ([\w-]+): (\d+) passed, (\d+) failed/gm)]
  if (rows.length === 0) throw new Error(`The suite did not run:\n${output}`)
  return new Map(rows.map(([, name = '', ...counts]) => [name, counts.map(Number)]))
}

const direct = await scenariosAt((await run.addressOf([...server, 'http'])).url)
const results: Record<string, typeof direct> = { direct }
for (const transport of ['stdio', 'http', 'sse', 'ws'])
  results[`Flowjig, upstream on ${transport}`] = await scenariosAt(await through(transport))

const rows = Object.entries(results).map(([route, scenarios]) => {
  const total = (column: number) => [...scenarios.values()].reduce((sum, counts) => sum + (counts[column] ?? 0), 0)
  const worse = [...direct].filter(([name, [passed = 0, failed = 0]]) => {
    const [alsoPassed = 0, alsoFailed = 0] = scenarios.get(name) ?? []
    return alsoPassed < passed || alsoFailed > failed
  })
  return {
    route,
    scenarios: scenarios.size,
    passed: total(0),
    failed: total(1),
    'worse than direct': worse.map(([name]) => name).join(),
  }
})
console.table(rows)
process.exit(rows.some((row) => row['worse than direct']) ? 1 : 0)
