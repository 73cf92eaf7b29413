import { randomUUID } from 'node:crypto'
import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { Client, Connection } from '@temporalio/client'
import { DefaultLogger, Runtime } from '@temporalio/worker'
import getPort from 'get-port'
import { x } from 'tinyexec'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { engineSuite, soon } from '../../../test/engine-suite.ts'
import { app, cliPath, folder } from '../../../test/harness.ts'
import { macroApp, read, write } from '../../../test/macros.ts'
import { s3Server, temporalServer, workerProcess } from '../../../test/temporal.ts'
import { homeWith } from '../../../test/upstreams.ts'
import { packageFolder } from '../../platform/package.ts'
import { sharedBlobs } from './blobs.ts'
import { startWorker } from './worker.ts'

const absent = (program) => !process.env.CI && !which.sync(program, { nothrow: true })

test("without Temporal's packages, the message says what to install", async () => {
  const root = folder()
  for (const name of ['dist', 'package.json']) cpSync(join(packageFolder, name), join(root, name), { recursive: true })
  mkdirSync(join(root, 'node_modules'))
  symlinkSync(join(packageFolder, 'node_modules', 'libsql'), join(root, 'node_modules', 'libsql'), 'junction')
  const env = { FLOWJIG_TEMPORAL_ADDRESS: `127.0.0.1:${await getPort()}`, FLOWJIG_RUN_STORE: root }
  for (const command of [['worker'], ['run', 'list']]) {
    const { stderr } = await x(process.execPath, [join(root, 'dist', 'cli.js'), ...command], { nodeOptions: { env } })
    expect(stderr).toContain('npm install @temporalio/client')
  }
})

describe.skipIf(absent('temporal'))('on Temporal', () => {
  let server
  beforeAll(async () => {
    Runtime.install({ logger: new DefaultLogger('ERROR') })
    server = await temporalServer()
  })
  afterAll(() => server?.stop())

  const settings = (more = {}) => ({
    temporalAddress: server.address,
    temporalQueue: randomUUID(),
    runStore: folder(),
    ...more,
  })

  async function withWorker(more = {}) {
    const jig = macroApp(settings(more))
    onTestFinished((await startWorker(jig.runtime)).stop)
    return jig
  }

  async function historiesOf(runId) {
    const connection = await Connection.connect({ address: server.address })
    onTestFinished(() => connection.close())
    const { workflow } = new Client({ connection })
    const histories = []
    for (let next, first = true; first || next; first = false) {
      const handle = workflow.getHandle(`flowjig/default/${runId}/0`, next)
      const { events } = await handle.fetchHistory()
      histories.push(events)
      next = events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId
    }
    return histories
  }

  async function worker(home) {
    const started = await workerProcess(cliPath, home)
    onTestFinished(() => started.end())
    return started
  }

  engineSuite(withWorker, 4)

  test('a long loop continues as new, and no argument, result or secret is in a history', async () => {
    const { run, calls } = await withWorker()
    const body = [read('a', { id: '$loop.item', value: 'payload {{ inputs.word }}' })]
    const each = { id: 'each', range: { to: 400 }, parallel: 16, steps: body }
    const macro = { max_parallel: 16, inputs: { word: {} }, steps: [each], outputs: { all: '@each.outputs[*].value' } }
    const { runId, outputs } = await run(macro, { word: 'confidential' })
    expect(outputs.all).toEqual(Array(400).fill('payload confidential'))
    expect(calls()).toHaveLength(400)
    const histories = await historiesOf(runId)
    expect(histories.length).toBeGreaterThan(1)
    const text = JSON.stringify(histories.flat().map((event) => event.toJSON())).replace(/"data":"(.*?)"/g, (_, data) =>
      atob(data),
    )
    expect(text).toContain('"step":"a"')
    expect(text).not.toMatch(/confidential|payload conf|ledger/)
  }, 180_000)

  test('workers use their own upstreams, and an interrupted write waits for a person', async () => {
    const shared = settings({ workerSilence: 3 })
    const { home, calls } = macroApp(shared)
    const { invoke } = app({ home: homeWith({}, shared) })
    await invoke('macro_save', { id: 'lacking', macro: { steps: [read('a'), { id: 'b', tool: 'nowhere__tool' }] } })
    await invoke('macro_save', { id: 'main', macro: { steps: [read('a'), write('slow', { ms: 60_000 }), write('b')] } })
    const first = await worker(home)
    expect((await invoke('macro_run', { id: 'lacking' })).error).toMatch(
      /On the worker: b: There is no tool nowhere__tool/,
    )
    const reply = invoke('macro_run', { id: 'main' })
    await soon(() => expect(calls()).toContain('slow'))
    await first.end()
    const second = await worker(home)
    const { runId: id, status } = await reply
    expect([status, calls()]).toEqual(['waiting', ['a', 'slow']])
    expect((await invoke('run_resume', { id, interrupted: 'skip' })).status).toBe('success')
    expect(calls()).toEqual(['a', 'slow', 'b'])
    await second.end('SIGTERM')
  }, 180_000)

  test('with one of two workers killed 20 times, every run finishes and no finished step is repeated', async () => {
    const { home, put, invoke, calls } = macroApp(settings({ workerSilence: 2 }))
    const body = [read('a', { id: '{{ inputs.name }} each[{{ loop.index }}]/a', ms: 100, value: '$loop.item' })]
    put('main', {
      inputs: { name: {} },
      steps: [{ id: 'each', range: { to: 12 }, parallel: 4, steps: body }],
      outputs: { all: '@each.outputs[*].value' },
    })
    await worker(home)
    const runs = []
    const finished = new Map()
    const timesCalled = (id) => calls().filter((each) => each === id).length
    for (let kills = 0; kills < 20; kills++) {
      const victim = await worker(home)
      runs.push((await invoke('macro_run', { id: 'main', input: { name: `${kills}` }, wait: false })).runId)
      await soon(() => expect(calls().filter((id) => id.startsWith(`${kills} `)).length).toBeGreaterThan(kills % 8))
      await victim.end()
      await setTimeout(20)
      for (const { key, tool, status } of (await invoke('run_trace', { id: runs[kills] })).steps) {
        if (tool && status === 'success') finished.set(`${kills} ${key}`, timesCalled(`${kills} ${key}`))
      }
    }
    for (const id of runs) {
      await soon(async () =>
        expect(await invoke('run_status', { id })).toMatchObject({
          status: 'success',
          outputs: { all: [...Array(12).keys()] },
        }),
      )
    }
    expect(finished.size).toBeGreaterThan(0)
    for (const [id, times] of finished) expect([id, timesCalled(id)]).toEqual([id, times])
    // The kills did hit calls in flight.
    expect(calls().length).toBeGreaterThan(20 * 12)
  }, 600_000)

  test.skipIf(absent('rclone'))(
    'workers can share an S3 bucket',
    async () => {
      const s3 = await s3Server(folder({ 'runs/.keep': '' }), 'key-id', 'key-secret')
      onTestFinished(s3.stop)
      const store = {
        runStore: 's3://runs/team/a',
        runStoreEndpoint: `http://${s3.address}`,
        runStoreKeyId: 'key-id',
        runStoreSecretKey: 'key-secret',
      }
      const { run, invoke, context } = await withWorker(store)
      const steps = [
        read('big', { bytes: 5_000_000, password: 'open-sesame' }),
        read('size', { value: '{{ steps.big.text | length }}' }),
      ]
      const { runId, outputs } = await run({ steps, outputs: { size: '@size.outputs.value' } })
      expect(outputs).toEqual({ size: 5_000_012 })
      expect((await invoke('run_trace', { id: runId })).steps.map(({ key }) => key)).toEqual(['big', 'size'])
      expect((await invoke('run_list')).runs).toMatchObject([{ runId, status: 'success' }])

      // One page of a listing holds 1,000 names.
      const blobs = sharedBlobs(context)
      for (let at = 0; at < 1001; at += 11)
        await Promise.all([...Array(11).keys()].map((more) => blobs.put(`many/${at + more}`, 'x')))
      expect(await blobs.list('many')).toHaveLength(1001)
      await expect(macroApp(settings({ ...store, runStoreSecretKey: 'wrong' })).invoke('run_list')).rejects.toThrow(
        /run store .* answered 40/,
      )
    },
    180_000,
  )
})
