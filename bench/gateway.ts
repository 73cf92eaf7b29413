// The time that a gateway adds to a call, and Flowjig's memory over 100,000 calls.
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import type { Client } from '@modelcontextprotocol/client'
import getPort from 'get-port'
import { median } from './common/median.ts'
import * as run from './gateway/programs.ts'

const { values: flags } = parseArgs({
  options: { peers: { type: 'string' }, calls: { type: 'string', default: '100000' }, quick: { type: 'boolean' } },
})
const env = run.homeWith({ everything: { ...run.everything, prefix: false } })
const passThrough = run.program(import.meta.resolve('./gateway/pass-through.ts'))

/** The least that any gateway in Node can add: one more process on the way. */
const copyBytes = `
  const child = require('child_process').spawn(process.execPath, process.argv.slice(1))
  process.stdin.pipe(child.stdin)
  child.stdout.pipe(process.stdout)`

async function mcpProxy(peers: string): Promise<Client> {
  const port = String(await getPort({ host: '127.0.0.1' }))
  const proxy = join(peers, 'node_modules', 'mcp-proxy', 'dist', 'bin', 'mcp-proxy.mjs')
  const { command, args } = run.everything
  // Its event store is off, which is its fastest setting.
  run.start([proxy, '--host', '127.0.0.1', '--port', port, '--no-eventStore', '--', command, ...args]).stdout.resume()
  for (let tries = 1; ; tries++) {
    await delay(300)
    const client = await run.overHttp(`http://127.0.0.1:${port}/mcp`).catch((error) => {
      if (tries === 100) throw error
    })
    if (client) return client
  }
}

/** The routes take turns, a few calls each, so that whatever else the machine does falls on all alike. */
async function compare(title: string, routes: Record<string, Client>, smallCalls: number): Promise<void> {
  const prose = 'A line of "quoted" text, as a file or a page has them.\n'
  const payloads: [string, string, number][] = [
    ['100 bytes', 'x'.repeat(100), smallCalls],
    ['1 MB', 'x'.repeat(1e6), 32],
    ['1 MB of lines and quotes', prose.repeat(1e6 / prose.length), 32],
  ]
  for (const [size, message, allCalls] of payloads) {
    const calls = flags.quick ? allCalls / 4 : allCalls
    const times = Object.values(routes).map((): number[] => [])
    const turn = message.length > 100 ? 1 : 20
    // The first third warms up.
    for (let done = -calls / 2; done < calls; done += turn) {
      for (const [index, client] of Object.values(routes).entries()) {
        for (let call = 0; call < turn; call++) {
          const start = performance.now()
          await run.echo(client, message)
          if (done >= 0) times[index]?.push(performance.now() - start)
        }
      }
    }
    const [direct = 0, plain = 0] = times.map(median)
    const rows = Object.keys(routes).map((route, index) => {
      const own = times[index] as number[]
      const middle = median(own)
      const mean = own.reduce((sum, ms) => sum + ms) / own.length
      const figures = {
        'median ms': middle,
        'mean ms': mean,
        'added ms': middle - direct,
        'of pass-through': (middle - direct) / (plain - direct),
      }
      return [route, Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, +value.toFixed(3)]))]
    })
    console.log(`\n${title}, ${size}`)
    console.table(Object.fromEntries(rows))
  }
  await Promise.all(Object.values(routes).map((client) => client.close()))
}

await compare(
  'Over stdio',
  {
    direct: await run.overStdio(run.everything.args),
    'SDK pass-through': await run.overStdio(passThrough),
    'bytes copied unread': await run.overStdio(['-e', copyBytes, '--', ...run.everything.args]),
    Flowjig: await run.overStdio([run.cli, 'mcp'], env),
    'Flowjig, 2026 host': await run.overStdio([run.cli, 'mcp'], env, true),
  },
  4000,
)

const { token } = run.flowjig(['token', 'create', '--rate', '1000000'], env)
const { mcp } = await run.addressOf([run.cli, 'serve', '--port', '0', '--json'], env)
await compare(
  'Over HTTP',
  {
    direct: await run.overHttp(
      (await run.addressOf([...run.program(import.meta.resolve('../test/programs/everything.ts')), 'http'])).url,
    ),
    'SDK pass-through': await run.overHttp((await run.addressOf([...passThrough, 'http'])).url),
    ...(flags.peers && { 'mcp-proxy': await mcpProxy(flags.peers) }),
    Flowjig: await run.overHttp(mcp, token),
    'Flowjig, 2026 host': await run.overHttp(mcp, token, true),
  },
  1000,
)

const client = await run.overStdio([...run.collecting, run.cli, 'mcp', '--toolsets', 'macros,admin'], env)
const steps = 5
const memory: Record<number, object> = {}
for (let step = 1; step <= steps; step++) {
  const batch = () => Promise.all(Array.from({ length: 20 }, () => run.echo(client, 'x'.repeat(100))))
  for (let calls = 0; calls < Number(flags.calls) / steps; calls += 20) await batch()
  const { content } = await client.callTool({ name: 'metrics', arguments: { prometheus: true } })
  memory[(Number(flags.calls) / steps) * step] = run.memoryIn((content[0] as { text: string }).text)
}
console.log('\nMemory after so many calls')
console.table(memory)
await client.close()

const queries = [[], ['--severity', 'critical'], ['--since', '1h', '--kind', 'upstream'], ['--actor', 'nobody']]
for (const query of queries) run.flowjig(['audit', 'list', ...query], env)
const { events } = run.flowjig(['audit', 'list', '--name', 'audit_list'], env)
console.log(
  `Four audit queries over those calls took ${events.map(({ ms }: { ms: number }) => ms.toFixed(0)).join(', ')} ms.`,
)
process.exit()
