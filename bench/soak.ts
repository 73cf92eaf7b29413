// 200 clients on flowjig serve: half of each protocol generation, and each now and then replaced by a new one.
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { median } from './common/median.ts'
import * as run from './gateway/programs.ts'

const { values: flags } = parseArgs({
  options: { seconds: { type: 'string', default: '30' }, clients: { type: 'string', default: '200' } },
})
const env = run.homeWith({ everything: { ...run.everything, prefix: false } })
const tokens: string[] = Array.from({ length: 4 }, () => run.flowjig(['token', 'create'], env).token)
const { url, mcp } = await run.addressOf([...run.collecting, run.cli, 'serve', '--port', '0', '--json'], env)

const pauseMs = 500
const callsPerConnection = 50
const durationMs = Number(flags.seconds) * 1000
const end = Date.now() + durationMs
const errors: unknown[] = []
let times: number[] = []
let calls = 0

async function work(index: number): Promise<void> {
  await delay(index * 10)
  while (Date.now() < end) {
    try {
      const client = await run.overHttp(mcp, tokens[index % tokens.length], index % 2 === 1)
      await client.listTools()
      for (let call = 0; call < callsPerConnection && Date.now() < end; call++) {
        const start = performance.now()
        await run.echo(client, `client ${index}, call ${call}`)
        times.push(performance.now() - start)
        calls++
        await delay(pauseMs)
      }
      await (client.transport as { terminateSession?(): Promise<void> }).terminateSession?.()
      await client.close()
    } catch (error) {
      errors.push(error)
      await delay(pauseMs)
    }
  }
}

const working = Promise.all(Array.from({ length: Number(flags.clients) }, (_, index) => work(index)))
const samples = 10
const rows = []
for (let sample = 1; sample <= samples; sample++) {
  await delay(end - Date.now() - ((samples - sample) * durationMs) / samples)
  const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${tokens[0]}` } })
  const seconds = (sample * Number(flags.seconds)) / samples
  rows.push({
    seconds,
    calls,
    errors: errors.length,
    'median ms': +(median(times) ?? 0).toFixed(1),
    ...run.memoryIn(await metrics.text()),
  })
  times = []
}
await working
console.table(rows)
if (errors.length > 0) console.error(`${errors.length} errors. The first:`, errors[0])
process.exit(errors.length > 0 ? 1 : 0)
