import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { writeFile } from '../src/platform/files.ts'
import { median } from './common/median.ts'
import { connect, echo, flowjigAt, homeWith, newFolder, reference, timed } from './macros/setup.ts'

const mcpServers = { all: reference('everything', 'stdio') }

/** The same 100 calls, each made of the one before: straight to the server, and as one macro over MCP. */
async function overhead() {
  const steps = Array.from({ length: 100 }, (_, at) => echo(`s${at}`, at === 0 ? '$inputs.text' : `@s${at - 1}.text`))
  const flowjig = await flowjigAt(
    homeWith({ mcpServers }, { chain: { inputs: { text: {} }, steps, outputs: { text: '@s99.text' } } }),
  )
  const direct = await connect(mcpServers.all.args)
  const calls = async () => {
    let text = 'start'
    for (let at = 0; at < 100; at++) text = await direct.call('echo', { message: text })
    return text
  }
  const macro = async () => JSON.parse(await flowjig.call('macro__chain', { text: 'start' })).outputs.text
  for (let round = 0; round < 20; round++) if ((await calls()) !== (await macro())) throw new Error('They differ.')
  const pairs: [number, number][] = []
  for (let round = 0; round < 100; round++) pairs.push([await timed(calls), await timed(macro)])
  const [a, b] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))]
  console.log(`100 calls: direct ${a.toFixed(1)} ms, macro ${b.toFixed(1)} ms, ratio ${(b / a).toFixed(2)}`)
  await Promise.all([flowjig.client.close(), direct.client.close()])
}

/** The heap is read after a collection, up to five times a second, in a second run. */
async function iterations() {
  setFlagsFromString('--expose-gc')
  const collect: () => void = runInNewContext('gc')
  const each = { id: 'each', range: { to: '$inputs.n' }, steps: [echo('say', 'Item {{ loop.item }}')] }
  const runtime = createRuntime({ home: homeWith({ mcpServers }, { loop: { inputs: { n: {} }, steps: [each] } }) })
  const caller = localCaller('person', 'bench')
  const run = async (n: number, progress?: () => void) => {
    const reply = await runtime.invoke('macro_run', { id: 'loop', input: { n } }, { caller, progress })
    if ((reply as { status: string }).status !== 'success') throw new Error(JSON.stringify(reply))
  }
  await run(2000)
  for (const n of process.argv.includes('--long') ? [1000, 10_000, 100_000] : [1000, 10_000]) {
    const ms = await timed(() => run(n))
    const heaps: number[] = []
    let readAt = 0
    await run(n, () => {
      if (performance.now() - readAt < 200) return
      collect()
      heaps.push(process.memoryUsage().heapUsed / 2 ** 20)
      readAt = performance.now()
    })
    const heap = `heap ${heaps[0]?.toFixed(1)} MB at the start and at most ${Math.max(...heaps).toFixed(1)} MB`
    console.log(`${n} iterations: ${ms.toFixed(0)} ms, ${(ms / n).toFixed(3)} ms each, ${heap}`)
  }
  await runtime.close()
}

/** What a model writes and reads, each once: a tool's name, its arguments and its result. */
async function tokens(fileLength: number) {
  const root = newFolder()
  const sentence = (n: number) => `Order ${1000 + n * 37} for ${n % 7} boxes leaves the north depot on day ${n % 28}.\n`
  for (const folder of ['march', 'april']) {
    for (const n of [1, 2, 3, 4]) {
      const text = Array.from({ length: 999 }, (_, at) => sentence(at * n + folder.charCodeAt(0))).join('')
      writeFile(join(root, folder, `report-${n}.txt`), text.slice(0, fileLength))
    }
  }
  const { call, client } = await flowjigAt(homeWith({ mcpServers: { fs: reference('filesystem', root) } }))
  let spent = 0
  const counted = async (name: string, input: Record<string, unknown>) => {
    const text = await call(name, input)
    spent += countTokens(name + JSON.stringify(input) + text)
    return text
  }
  const [from, to] = [join(root, 'march'), join(root, 'backup')]
  await call('record_start')
  await counted('fs__create_directory', { path: to })
  for (const line of (await counted('fs__list_directory', { path: from })).split('\n')) {
    const name = line.replace('[FILE] ', '')
    const content = await counted('fs__read_text_file', { path: join(from, name) })
    await counted('fs__write_file', { path: join(to, name), content })
  }
  await call('record_stop')
  await call('macro_create', { id: 'backup', inputs: { from, to } })
  const byHand = spent
  await counted('macro__backup', { from: join(root, 'april'), to: join(root, 'archive') })
  const replay = spent - byHand
  console.log(
    `Ten calls on files of ${fileLength} bytes: ${byHand} tokens, replay ${replay}, ${((replay / byHand) * 100).toFixed(1)}%`,
  )
  await client.close()
}

const parts = {
  overhead,
  iterations,
  tokens: async () => {
    for (const length of [100, 1000, 10_000]) await tokens(length)
  },
}
const chosen = process.argv.slice(2).filter((word) => word in parts)
for (const [name, part] of Object.entries(parts)) if (chosen.length === 0 || chosen.includes(name)) await part()
