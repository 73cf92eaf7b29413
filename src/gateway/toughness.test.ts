import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { app, cli, cliPath, folder } from '../../test/harness.ts'
import { eventually, gatewayClient, httpClient, serve } from '../../test/serve.ts'
import { everythingServer, homeWith, isRunning, networkServer, probeLog, probeServer } from '../../test/upstreams.ts'

const script = (code, more = {}) => ({ command: process.execPath, args: ['-e', code], ...more })
const silent = script('setInterval(() => {}, 1000)')
const textOf = (result) => result.content[0].text

test('an upstream starts on first use, and is listed until then from what it last offered', async () => {
  const log = probeLog()
  const home = homeWith({ p: probeServer({ ...log.env, PROBE_NAME: 'p' }) })
  await cli(['upstream', 'check'], { env: { FLOWJIG_HOME: home } })
  const host = await gatewayClient(home)
  expect(await host.tools()).toContain('p__search')
  await Promise.all([host.raw('resources/list'), host.raw('prompts/list')])
  expect(log.lines('started')).toHaveLength(1)
  expect(await Promise.all([1, 2, 3].map(() => host.text('p__search')))).toEqual(['p', 'p', 'p'])
  expect(log.lines('started')).toHaveLength(2)
})

test('a silent, a broken and a malformed upstream hold up neither the list nor the others', async () => {
  const servers = {
    silent: { ...silent, startTimeoutMs: 600_000 },
    gone: { command: 'no-such-command' },
    odd: { args: 3 },
  }
  const home = homeWith({ ...servers, e: everythingServer() }, { upstreamWaitMs: 50 })
  const first = await gatewayClient(home)
  expect(await first.tools()).toContain('upstream_list')
  expect(await first.text('e__echo', { message: 'hi' })).toBe('Echo: hi')
  expect(await first.text('gone__x')).toContain('The command no-such-command was not found.')
  expect(await first.text('odd__x')).toMatch(/entry of the upstream odd is wrong.*args/s)
  // Once an upstream has been tried, no list waits for it again.
  const second = await gatewayClient(home, { env: { FLOWJIG_UPSTREAM_WAIT_MS: '600000' } })
  expect(await second.tools()).toContain('e__echo')
})

test('a check says what is wrong, in the upstream’s own words and without its secrets', async () => {
  const { port, stop } = await networkServer('probe', 'http')
  await stop()
  const { invoke } = app({
    home: homeWith({
      exits: script('console.error("Bad key " + process.env.DB_PASSWORD); process.exit(3)', {
        env: { DB_PASSWORD: 'hunter-two' },
      }),
      silent: { ...silent, startTimeoutMs: 200 },
      unset: { ...silent, env: { A: '${FLOWJIG_TEST_NOT_SET}' } },
      folder: { ...silent, cwd: join(folder(), 'missing') },
      down: { url: `http://127.0.0.1:${port}/mcp` },
      socket: { url: `ws://127.0.0.1:${port}` },
    }),
  })
  const { upstreams } = await invoke('upstream_check')
  expect(Object.fromEntries(upstreams.map(({ name, problem }) => [name, problem]))).toEqual({
    exits: 'It exited with status 3.\nIts output:\nBad key [redacted]',
    silent: expect.stringContaining('did not answer within 0.2 s'),
    unset: 'The variable FLOWJIG_TEST_NOT_SET is not set where Flowjig runs.',
    folder: expect.stringContaining('does not exist'),
    down: expect.stringContaining('ECONNREFUSED'),
    socket: expect.stringContaining('ECONNREFUSED'),
  })
})

test('a call during which the upstream dies is not sent again, and the next call works', async () => {
  const log = probeLog()
  const { invoke } = app({ home: homeWith({ p: probeServer({ ...log.env, PROBE_NAME: 'p' }) }) })
  await expect(invoke('p__crash')).rejects.toThrow(/may have had its effect.*status 7.*the disk is on fire/s)
  expect(textOf(await invoke('p__search'))).toBe('p')
  expect(log.lines('crash')).toHaveLength(1)
  expect((await invoke('audit_list', { severity: 'critical' })).events).toMatchObject([{ kind: 'upstream', name: 'p' }])
})

test('an upstream that keeps failing is tried ever less often', async () => {
  const { invoke } = app({ home: homeWith({ gone: { command: 'no-such-command' } }) })
  const refusal = () => invoke('gone__x').catch(({ message }) => message)
  await eventually(refusal).toContain('The next try is in')
  const tries = async () => (await invoke('audit_list', { kind: 'upstream' })).events.length
  const before = await tries()
  await Promise.all(Array.from({ length: 50 }, refusal))
  expect((await tries()) - before).toBeLessThanOrEqual(1)
})

test.each(['http', 'sse', 'ws'])('after a %s upstream restarts between two calls, the second works', async (type) => {
  const log = probeLog()
  const first = await networkServer('probe', type, { env: { PROBE_NAME: 'first' } })
  const { invoke } = app({ home: homeWith({ p: { url: first.url, type } }) })
  expect(textOf(await invoke('p__search'))).toBe('first')
  await first.stop('SIGKILL')
  const second = await networkServer('probe', type, { port: first.port, env: { ...log.env, PROBE_NAME: 'second' } })
  expect((await Promise.all([invoke('p__search'), invoke('p__search')])).map(textOf)).toEqual(['second', 'second'])

  const cut = invoke('p__slow', { ms: 600_000 }).catch(({ message }) => message)
  await eventually(() => log.lines('slow began')).toHaveLength(1)
  await second.stop('SIGKILL')
  expect(await cut).toContain('may have had its effect, and was not sent again')
})

test.skipIf(process.platform === 'win32')('keep-alives notice an upstream that has frozen', async () => {
  const { url, pid } = await networkServer('probe', 'ws')
  const { invoke } = app({ home: homeWith({ p: { url, keepAliveMs: 200 } }) })
  await invoke('upstream_check')
  process.kill(pid, 'SIGSTOP')
  onTestFinished(() => process.kill(pid, 'SIGCONT'))
  await eventually(async () => (await invoke('upstream_list')).upstreams[0].problem).toBe('It stopped answering pings.')
})

test.each(['stdio', 'http', 'stateless'])(
  'a cancelled call and one that runs out of time stop on a %s upstream',
  async (type) => {
    const log = probeLog()
    const server = type === 'stdio' ? probeServer(log.env) : { url: (await networkServer('probe', type, log)).url }
    const host = await gatewayClient(homeWith({ p: server, hasty: { ...server, timeoutMs: 1000 } }))
    const cancel = new AbortController()
    const call = host.text('p__slow', { ms: 600_000 }, cancel).catch(() => {})
    await eventually(() => log.lines('slow began')).toHaveLength(1)
    cancel.abort()
    await call
    await eventually(() => log.lines('slow cancelled')).toHaveLength(1)
    expect(await host.text('hasty__slow', { ms: 600_000 })).toContain('Its time ran out.')
  },
)

test.each(['end', 'SIGTERM', 'SIGKILL'])('after %s no process of a stubborn upstream outlives Flowjig', async (way) => {
  const env = { ...process.env, FLOWJIG_HOME: homeWith({ p: probeServer({ PROBE_STUBBORN: '1' }) }) }
  const flowjig = spawn(process.execPath, [cliPath, 'mcp'], { env })
  onTestFinished(() => flowjig.kill())
  flowjig.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"p__family"}}\n')
  const [line] = await once(createInterface(flowjig.stdout), 'line')
  const family = JSON.parse(textOf(JSON.parse(line).result))
  expect(family.filter(isRunning)).toHaveLength(2)
  if (way === 'end') flowjig.stdin.end()
  else flowjig.kill(way)
  await eventually(() => [flowjig.pid, ...family].filter(isRunning)).toEqual([])
})

test('a child gets the variables named for it, and none of Flowjig’s', async () => {
  const e = { ...everythingServer(), env: { GIVEN: '${MINE}', DEFAULTED: '${ABSENT:-fallback}' } }
  const host = await gatewayClient(homeWith({ e }), {
    env: { MINE: 'yes', ANTHROPIC_API_KEY: 'private', N8N_API_KEY: 'private' },
  })
  const seen = await host.text('e__get-env')
  expect(JSON.parse(seen)).toMatchObject({ GIVEN: 'yes', DEFAULTED: 'fallback', PATH: expect.any(String) })
  expect(seen).not.toMatch(/private|MINE|FLOWJIG_HOME/)
})

test('a running gateway follows config.json and the commands of other processes', async () => {
  const log = probeLog()
  const home = homeWith({})
  const host = await gatewayClient(home)
  await host.tools()
  writeFileSync(join(home, 'config.json'), JSON.stringify({ mcpServers: { p: probeServer(log.env) } }))
  await eventually(() => host.heard.map(({ method }) => method)).toContain('notifications/tools/list_changed')
  const running = () =>
    log
      .lines('started')
      .map((line) => Number(line.split(' ')[1]))
      .filter(isRunning)
  for (const command of ['disconnect', 'remove']) {
    await host.text('p__search')
    expect(running()).toHaveLength(1)
    await cli(['upstream', command, 'p'], { env: { FLOWJIG_HOME: home } })
    await eventually(running).toEqual([])
  }
  expect(await host.tools()).not.toContain('p__search')
})

test('an upstream’s question never reaches another client', async () => {
  const log = probeLog()
  const { url } = await networkServer('probe', 'http')
  const server = await serve({ home: homeWith({ pipe: probeServer(log.env), web: { url } }) })
  const { token } = await server.token()
  const person = (word) =>
    httpClient(server.mcp, token, {
      handlers: { 'elicitation/create': () => ({ action: 'accept', content: { word } }) },
    })
  const [ann, bob] = await Promise.all([person('ann'), person('bob')])
  expect(await Promise.all([ann, bob].map((each) => each.text('web__ask', { message: '?' })))).toEqual(['ann', 'bob'])

  const slow = bob.text('pipe__slow', { ms: 500 })
  await eventually(() => log.lines('slow began')).toHaveLength(1)
  expect(await ann.text('pipe__ask', { message: '?' })).toBe('ann')
  await slow
  const both = await Promise.all(
    [ann, bob].map((each) => each.text('pipe__ask', { message: '?' }).catch(() => 'refused')),
  )
  expect(both).toEqual([expect.stringMatching(/ann|refused/), expect.stringMatching(/bob|refused/)])
})
