import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cliPath } from '../../../test/harness.ts'
import { macroApp, read, write } from '../../../test/macros.ts'

const rounds = 200

const macro = {
  mode: 'full_parallel',
  steps: [
    {
      id: 'each',
      range: { to: rounds },
      parallel: 2,
      steps: [
        read('get', { id: 'each[{{ loop.index }}]/get', ms: 3, value: '$loop.item' }),
        write('put', { id: 'each[{{ loop.index }}]/put', ms: 3, value: '@get.outputs.value' }),
      ],
      collect: '@get.outputs.value',
    },
  ],
  outputs: { all: '@each.outputs' },
}

/** Kills the command after each of these delays, counted from its first call, and resumes until a run ends. */
async function survive(delays) {
  const { home, put, invoke, calls, clear } = macroApp()
  put('main', macro)
  let asked = 0
  while (delays.length > 0) {
    clear()
    let command = ['macro', 'run', 'main']
    let run
    /** How often each step had been called when the journal first showed it as finished. */
    const finished = new Map()
    const timesCalled = (key) => calls().filter((id) => id === key).length

    while (run?.status !== 'success') {
      const before = calls().length
      const child = spawn(process.execPath, [cliPath, ...command], { env: { ...process.env, FLOWJIG_HOME: home } })
      // The upstream shares the pipes no longer than it lives.
      const closed = once(child, 'close')
      while (calls().length === before && child.exitCode === null) await setTimeout(5)
      if (delays.length > 0 && child.exitCode === null) {
        await setTimeout(delays.at(-1))
        child.kill('SIGKILL')
      }
      if ((await closed)[1] === 'SIGKILL') delays.pop()
      await setTimeout(50)
      ;[run] = (await invoke('run_list', { limit: 1 })).runs
      const { steps } = await invoke('run_trace', { id: run.runId, limit: 1000 })
      const done = steps.filter(({ tool, status }) => tool && status === 'success').map(({ key }) => key)
      expect(done).toEqual(expect.arrayContaining([...finished.keys()]))
      for (const key of done) if (!finished.has(key)) finished.set(key, timesCalled(key))
      // Only what was in flight is not on record.
      expect(new Set(calls()).size - done.length).toBeLessThanOrEqual(2)

      // The person looks whether each doubtful write arrived, and says so.
      const doubtful = steps
        .filter(({ step, status }) => step === 'put' && status === 'interrupted')
        .map(({ key }) => key)
      const choice = (key) => (timesCalled(key) > 0 ? 'skip' : 'repeat')
      if (doubtful.length > 0) expect((await invoke('run_resume', { id: run.runId })).status).toBe('waiting')
      const [last, ...others] = doubtful
      for (const step of others) await invoke('run_resume', { id: run.runId, step, interrupted: choice(step) })
      command = ['run', 'resume', run.runId, ...(last ? ['--interrupted', choice(last)] : [])]
      asked += doubtful.length
    }
    for (const [key, times] of finished) expect([key, timesCalled(key)]).toEqual([key, key.endsWith('put') ? 1 : times])
    expect(finished.size).toBe(rounds * 2)
    expect((await invoke('run_status', { id: run.runId })).outputs.all).toEqual([...Array(rounds).keys()])
  }
  return asked
}

test('100 kills at random moments lose and repeat no finished step, and no write is made twice', async () => {
  const delays = fc.sample(fc.noBias(fc.nat(25)), 100)
  const asked = await Promise.all([survive(delays.slice(0, 50)), survive(delays.slice(50))])
  expect(asked[0] + asked[1]).toBeGreaterThan(0)
}, 600_000)
