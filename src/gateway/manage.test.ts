import { readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { app, cli, cliPath, folder, mcp } from '../../test/harness.ts'
import { serve } from '../../test/serve.ts'
import { everythingServer, homeWith } from '../../test/upstreams.ts'

const stored = (home) => JSON.parse(readFileSync(join(home, 'config.json'), 'utf8')).mcpServers

test('a person adds, uses and removes an upstream from the command line', async () => {
  const env = { FLOWJIG_HOME: homeWith({}, { allow: ['delete'] }) }
  const cwd = dirname(everythingServer().args[0])
  const add = ['upstream', 'add', 'e', '--', process.execPath, './index.js', 'stdio']
  expect(await cli(add, { env, cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/e: connected, \d+ tools/),
  })
  expect(await cli(add, { env, cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already an upstream e'),
  })
  // The relative path still leads to the server from another folder.
  expect((await cli(['upstream', 'call', 'e__get-sum', '{"a":1,"b":2}'], { env })).stdout).toContain('is 3')
  expect((await cli(['upstream', 'list', '--json'], { env })).json.upstreams).toMatchObject([
    { name: 'e', state: 'idle' },
  ])
  await cli(['upstream', 'remove', 'e'], { env })
  expect(JSON.parse(readFileSync(join(env.FLOWJIG_HOME, 'config.json'), 'utf8'))).toMatchObject({ allow: ['delete'] })
  expect(stored(env.FLOWJIG_HOME)).toEqual({})
  if (process.platform !== 'win32') expect(statSync(join(env.FLOWJIG_HOME, 'config.json')).mode & 0o077).toBe(0)
})

test.each([false, true])(
  'a model adds an upstream only with the person’s yes (2026 generation: %s)',
  async (modern) => {
    const env = { FLOWJIG_HOME: homeWith({}), FLOWJIG_ALLOW: 'activate,delete,real-nodes' }
    const input = { name: 'e', ...everythingServer(), approve: true }
    expect((await (await mcp({ env, modern })).call('upstream_add', input)).text).toContain(
      'A person must approve this',
    )
    const asked = []
    const { call } = await mcp({ env, modern, answer: (question) => asked.push(question) > 1 })
    expect((await call('upstream_add', input)).text).toContain('The person said no')
    expect(stored(env.FLOWJIG_HOME)).toEqual({})
    expect((await call('upstream_add', input)).text).toContain('e: connected')
    expect(asked).toEqual(Array(2).fill(expect.stringContaining('server-everything')))
    expect((await call('e__echo', { message: 'hi' })).text).toBe('Echo: hi')
  },
)

test.each([
  [{}, 'either a command or a url'],
  [{ command: 'x', url: 'http://127.0.0.1:1' }, 'either a command or a url'],
  [{ url: 'localhost:3000' }, 'must begin with http://'],
  [{ command: 'x', type: 'ws' }, 'needs a url'],
  [{ command: 'x', name: 'macro' }, 'prefix of macros'],
  [{ command: 'npx', args: ['-y', 'flowjig@latest', 'mcp'] }, 'its own upstream'],
])('%j is refused', async (input, message) => {
  const { invoke } = app()
  await expect(invoke('upstream_add', { name: 'a', ...input })).rejects.toThrow(message)
  expect((await invoke('upstream_list')).upstreams).toEqual([])
})

test('Flowjig knows itself behind any command and at its own address, and accepts another Flowjig', async () => {
  const [own, other] = await Promise.all([serve(), serve()])
  const { invoke } = app({ home: own.home })
  const add = async (name, entry) => (await invoke('upstream_add', { name, ...entry })).upstreams[0]
  const at = async (server) => ({
    url: server.mcp,
    headers: { authorization: `Bearer ${(await server.token()).token}` },
  })
  const wrapper = `require('child_process').spawnSync(process.execPath, [${JSON.stringify(cliPath)}, 'mcp'], { stdio: 'inherit' })`
  expect((await add('wrapped', { command: process.execPath, args: ['-e', wrapper] })).problem).toContain(
    'cannot be its own upstream',
  )
  expect((await add('own', await at(own))).problem).toContain('cannot be its own upstream')
  expect((await add('team', await at(other))).state).toBe('connected')
})

test('upstreams that are added at once are all kept', async () => {
  const env = { FLOWJIG_HOME: homeWith({}) }
  await Promise.all(['a', 'b', 'c', 'd'].map((name) => cli(['upstream', 'add', name, 'no-such-command'], { env })))
  expect(Object.keys(stored(env.FLOWJIG_HOME)).sort()).toEqual(['a', 'b', 'c', 'd'])
})

test('a search finds the tools of an upstream that is slow to start', async () => {
  const { invoke } = app({ home: homeWith({ e: everythingServer() }, { upstreamWaitMs: 0 }) })
  expect((await invoke('upstream_search', { query: 'echo', limit: 1 })).tools).toMatchObject([{ name: 'e__echo' }])
})

test('a list shows no secret', async () => {
  const home = homeWith({
    a: { command: 'x', args: ['--api-key', 'opensesame', 'postgres://me:opensesame@db/x'], env: { K: 'opensesame' } },
    b: { url: 'http://127.0.0.1:1/mcp?k=opensesame', headers: { 'x-k': 'opensesame' } },
  })
  expect(JSON.stringify(await app({ home }).invoke('upstream_list'))).not.toContain('opensesame')
})

test('without a path, Claude’s and Cursor’s own files are imported, and never a project’s or Flowjig', async () => {
  const user = folder({
    '.claude.json': JSON.stringify({
      mcpServers: {
        docs: { type: 'http', url: 'https://docs.example/mcp' },
        jig: { command: 'flowjig', args: ['mcp'] },
      },
    }),
    '.cursor/mcp.json':
      '\ufeff{\r\n// mine\r\n"mcpServers": {"notes": {"command": "x", "args": ["${userHome}"], "env": {"K": "${env:K}"}},}}',
  })
  const cwd = folder({ '.mcp.json': '{"mcpServers": {"cloned": {"command": "x"}}}' })
  const env = { HOME: user, USERPROFILE: user, FLOWJIG_HOME: homeWith({}) }
  expect((await cli(['upstream', 'import', '--dry-run'], { env, cwd })).stdout).toContain('Would import docs')
  expect(stored(env.FLOWJIG_HOME)).toEqual({})
  expect((await cli(['upstream', 'import'], { env, cwd })).stdout).toContain(
    'Skipped jig: Flowjig cannot be its own upstream.',
  )
  expect(stored(env.FLOWJIG_HOME)).toEqual({
    docs: { type: 'http', url: 'https://docs.example/mcp' },
    notes: { command: 'x', args: [user], env: { K: '${env:K}' } },
  })
  expect((await cli(['upstream', 'import', '--json'], { env, cwd })).json.imported).toEqual([])
})

test('SkillFlow’s registry is imported from its data folder, and works', async () => {
  const { command, args } = everythingServer()
  const servers = {
    e: {
      server_id: 'e',
      name: 'E',
      transport: 'stdio',
      config: { command, args, env: null },
      enabled: true,
      metadata: {},
    },
    old: { transport: 'http_sse', config: { url: 'http://127.0.0.1:1/events' }, enabled: false },
    broken: { transport: 'websocket', config: {} },
  }
  const home = homeWith({})
  const { invoke } = app({ home })
  const { skipped } = await invoke('upstream_import', {
    path: folder({ 'registry/servers.json': JSON.stringify({ servers }) }),
  })
  expect(skipped).toEqual([{ name: 'broken', reason: 'An upstream has either a command or a url.' }])
  expect(stored(home).old).toEqual({ type: 'sse', url: 'http://127.0.0.1:1/events', disabled: true })
  expect((await invoke('e__echo', { message: 'hi' })).content[0].text).toBe('Echo: hi')
  await expect(invoke('upstream_import', { config: '{\n"a": }' })).rejects.toThrow(
    'not valid JSON: value expected on line 2',
  )
  await expect(invoke('upstream_import', { config: '{}' })).rejects.toThrow('has no "mcpServers"')
})

test('an agent’s import needs a yes, and the refusal shows no value from the file', async () => {
  const path = folder({ '.mcp.json': '{"mcpServers": {"a": {"command": "x", "env": {"PAT": "opensesame"}}}}' })
  const { message } = await app()
    .invoke('upstream_import', { path }, { kind: 'agent' })
    .catch((error) => error)
  expect(message).toContain('"a": x, with PAT')
  expect(message).not.toContain('opensesame')
})
