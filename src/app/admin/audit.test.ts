import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { app, cli, folder } from '../../../test/harness.ts'
import { eventually } from '../../../test/serve.ts'
import { homeWith, probeServer } from '../../../test/upstreams.ts'
import { audit } from '../../platform/audit.ts'
import { watchEvents } from '../../platform/audit-trail.ts'

const key = `ghp_${'a1B2'.repeat(9)}`
const event = (more = {}) => ({
  kind: 'operation',
  severity: 'info',
  actor: 'test',
  name: 'made-up',
  outcome: 'ok',
  ...more,
})
const call = (name, ms, error = undefined) => ({
  operation: { name, effect: 'read' },
  caller: { name: 'test' },
  secrets: [],
  startedAt: Date.now() - ms,
  ms,
  error,
})

test('own and proxied calls are audited, and found by severity, kind, actor and time', async () => {
  const { invoke } = app({ home: homeWith({ p: probeServer() }) })
  await invoke('upstream_list')
  await invoke('p__search', {}, { name: 'ann' })
  await invoke('p__search', {}, { name: 'bob', role: 'viewer' }).catch(() => {})
  await invoke('p__mirror', { result: { content: [], isError: true } })
  await invoke('p__crash').catch(() => {})
  const found = async (filter) =>
    (await invoke('audit_list', filter)).events.map((each) => `${each.severity} ${each.name} ${each.outcome}`).reverse()
  expect(await found({ name: '[pu]*', until: '2999-01-01', since: '1h' })).toEqual(
    expect.arrayContaining([
      'debug upstream_list ok',
      'info p connected',
      'info p__search ok',
      'warning p__search denied',
      'error p__mirror failed',
      'critical p lost',
    ]),
  )
  expect(await found({ actor: 'ann' })).toEqual(['info p__search ok'])
  expect(await found({ kind: 'access' })).toEqual(['warning p__search denied'])
  expect(await found({ kind: 'tool', severity: 'error' })).toEqual([
    'error p__mirror failed',
    'error p__crash unavailable',
  ])
  expect(await found({ until: '1h' })).toEqual([])
  await expect(found({ since: 'yesterday' })).rejects.toThrow('an age such as 15m')
})

test('no secret reaches the trail, and an event stays small whatever the input', async () => {
  const { invoke } = app({ home: homeWith({ p: probeServer() }) })
  const input = {
    password: 'opensesame',
    note: `use ${key}`,
    cut: `${'x '.repeat(95)}${key}`,
    env: { ODD: 'opensesame' },
    args: ['--token', 'opensesame'],
  }
  await invoke('p__search', { ...input, rows: Array(10_000).fill({ text: 'y'.repeat(1000) }) })
  await invoke('upstream_add', { name: 'a', command: 'x', env: { ODD: 'opensesame' } }, { kind: 'agent' }).catch(
    () => {},
  )
  const { token } = await invoke('token_create')
  await invoke('token_revoke', { id: token }).catch(() => {})
  const { lines } = await invoke('audit_export')
  expect(lines).toContain('"note":"use [redacted]"')
  expect(lines).not.toMatch(new RegExp(`opensesame|ghp_a1|${token}`))
  expect(lines.length).toBeLessThan(12_000)
})

test('what a call conceals is kept out of its own event and those nested in it', async () => {
  const { invoke } = app()
  const handler = (_, context) => {
    context.conceal(['open-sesame', '4711'])
    return context.invoke('upstream_check', { name: 'door open-sesame' })
  }
  const unlock = { name: 'unlock', effect: 'write', input: z.any(), handler }
  await expect(invoke(unlock, { word: 'open-sesame', pin: 4711 })).rejects.toThrow('no upstream door')
  expect((await invoke('audit_list')).events).toMatchObject([
    { input: { word: '[redacted]', pin: '[redacted]' }, message: expect.stringContaining('door [redacted]') },
    { input: { name: 'door [redacted]' } },
  ])
})

test('pages and the export hold every event once, and an export replaces no file', async () => {
  const home = folder()
  const { invoke, context } = app({ home })
  for (let n = 0; n < 12_000; n++) context.use(audit).record(event({ message: `n${n}` }))
  const first = await invoke('audit_list', { name: 'made-up', limit: 10_000 })
  const second = await invoke('audit_list', { name: 'made-up', limit: 10_000, before: first.next })
  expect(second.next).toBeUndefined()
  const listed = [...first.events, ...second.events].reverse()
  expect(listed.map(({ message }) => message)).toEqual(Array.from({ length: 12_000 }, (_, n) => `n${n}`))

  const args = ['audit', 'export', join(home, 'out.jsonl'), '--name', 'made-up']
  await cli(args, { env: { FLOWJIG_HOME: home } })
  expect(await cli(args, { env: { FLOWJIG_HOME: home } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already exists'),
  })
  expect(readFileSync(args[2], 'utf8')).toBe(listed.map((each) => `${JSON.stringify(each)}\n`).join(''))
})

test.each([
  [{ auditDays: 1 }, ['b', 'c', 'd']],
  [{ auditEvents: 2 }, ['c', 'd']],
  [{ auditLevel: 'error' }, ['d']],
  [{ audit: false }, []],
])('the settings %j decide what is kept', async (settings, kept) => {
  const { invoke, context } = app(settings)
  const events = [
    event({ name: 'a', time: Date.now() - 2 * 86_400_000 }),
    event({ name: 'b' }),
    event({ name: 'c' }),
    event({ name: 'd', severity: 'error' }),
  ]
  for (const each of events) context.use(audit).record(each)
  expect((await invoke('audit_list')).events.map(({ name }) => name).reverse()).toEqual(kept)
})

test('a watcher is handed the events of another process', async () => {
  const home = folder()
  const [listener, watching] = [vi.fn(), new AbortController()]
  const { context } = app({ home })
  onTestFinished(() => watching.abort())
  watchEvents(context, listener, watching.signal)
  await cli(['upstream', 'list'], { env: { FLOWJIG_HOME: home } })
  await eventually(() => listener.mock.calls.flat(2)).toMatchObject([{ actor: 'cli', name: 'upstream_list' }])
})

test('percentiles are within a tenth of the exact ones', async () => {
  const { invoke, context } = app({ audit: false })
  let round = 0
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.double({ min: 0.01, max: 1e5, noNaN: true }), { minLength: 1, size: 'medium' }),
      async (times) => {
        const name = `call${round++}`
        for (const ms of times) context.use(audit).recordCall(call(name, ms))
        const report = await invoke('metrics', { name })
        for (const share of [50, 95, 99]) {
          const exact = times.toSorted((a, b) => a - b)[Math.ceil(times.length * (share / 100)) - 1]
          expect(Math.abs(report[`p${share}`] / exact - 1)).toBeLessThan(0.1)
        }
      },
    ),
    { numRuns: 30 },
  )
})

test('metrics outlast the process, and come in Prometheus’s format', async () => {
  const home = folder()
  const { runtime, context } = app({ home })
  for (const error of [undefined, undefined, undefined, { code: 'failed' }])
    context.use(audit).recordCall(call('odd"name', 250, error))
  await runtime.close()
  const env = { FLOWJIG_HOME: home }
  const report = (await cli(['metrics', '--json'], { env })).json
  expect(report).toMatchObject({
    calls: 4,
    errors: 1,
    errorRate: 0.25,
    p99: 250,
    inFlight: 0,
    distribution: [{ upToMs: 256, calls: 4 }],
  })
  expect(report.timeline.reduce((sum, { calls }) => sum + calls, 0)).toBe(4)
  expect((await cli(['metrics', '--prometheus'], { env })).stdout.split('\n')).toEqual(
    expect.arrayContaining([
      '# TYPE flowjig_call_duration_seconds summary',
      'flowjig_call_duration_seconds{operation="odd\\"name",quantile="0.95"} 0.25',
      'flowjig_call_duration_seconds_sum{operation="odd\\"name"} 1',
      'flowjig_call_duration_seconds_count{operation="odd\\"name"} 4',
      'flowjig_call_errors_total{operation="odd\\"name"} 1',
    ]),
  )
})
