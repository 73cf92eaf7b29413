import { readFileSync } from 'node:fs'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { temporalServer, workerProcess } from '../test/temporal.ts'
import { cli } from './gateway/programs.ts'
import { echo, homeWith, newFolder, reference, timed } from './macros/setup.ts'

const clients = 16
const seconds = 12

const steps = [echo('a', 'Hello'), echo('b', '@a.text'), echo('c', '@b.text')]

/** The processor time of a process so far, from Linux's /proc, in ms. */
function cpuOf(pid?: number): number {
  const [user = 0, system = 0] = pid
    ? (readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13).map(Number) ?? [])
    : []
  return (user + system) * 10
}

/** Sixteen callers, each starting a three-step run as soon as its last has ended. */
async function measure(label: string, settings: object, workers: number, server?: number) {
  const config = { mcpServers: { all: reference('everything', 'stdio') }, ...settings }
  const home = homeWith(config, { three: { steps, outputs: { text: '@c.text' } } })
  const started = await Promise.all(Array.from({ length: workers }, () => workerProcess(cli, home)))
  const runtime = createRuntime({ home })
  const load = async (ms: number) => {
    let runs = 0
    const until = performance.now() + ms
    const client = async () => {
      for (; performance.now() < until; runs++) {
        const reply = await runtime.invoke('macro_run', { id: 'three' }, { caller: localCaller('person', 'bench') })
        if ((reply as { status: string }).status !== 'success') throw new Error(JSON.stringify(reply))
      }
    }
    const spent = await timed(() => Promise.all(Array.from({ length: clients }, client)))
    return { runs, spent }
  }
  await load(6000)
  const cpu = () => [cpuOf(process.pid), started.reduce((sum, { pid }) => sum + cpuOf(pid), 0), cpuOf(server)]
  const before = cpu()
  const { runs, spent } = await load(seconds * 1000)
  const [own, worker, temporal] = cpu().map((ms, at) => ((ms - (before[at] ?? 0)) / runs).toFixed(1))
  const costs = `caller ${own} ms, workers ${worker} ms, Temporal ${temporal} ms`
  console.log(`${label}: ${((runs / spent) * 1000).toFixed(1)} runs a second; processor time for each: ${costs}`)
  await Promise.all([runtime.close(), ...started.map(({ end }) => end())])
}

await measure('Embedded', {}, 0)
const { address, pid, stop } = await temporalServer()
try {
  for (const workers of [1, 2]) {
    const settings = { temporalAddress: address, temporalQueue: `bench-${workers}`, runStore: newFolder() }
    await measure(`Temporal, workers: ${workers}`, settings, workers, pid)
  }
} finally {
  await stop()
}
