import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { soon } from '../../test/engine-suite.ts'
import { cli, folder, mcp } from '../../test/harness.ts'
import { macroApp, read, write } from '../../test/macros.ts'
import { httpClient, serve } from '../../test/serve.ts'
import { everythingServer, filesystemServer, memoryServer } from '../../test/upstreams.ts'
import { packageFolder } from '../platform/package.ts'
import { macroSchema } from './format.ts'

const loop = (id, steps, rest = {}) => ({ id, for: [1], steps, ...rest })

test('each fault is found before the first call', async () => {
  const { run, calls, put } = macroApp({}, { all: everythingServer() })
  put('back', { steps: [{ id: 'again', macro: 'main' }] })
  put('child', { inputs: { n: {} }, steps: [], outputs: { one: 1 } })
  const faults = [
    [[read('a', { value: '@b.outputs' }), read('b', {}, { depends_on: ['a'] })], 'cycle: a → b → a'],
    [[loop('l', [read('a', { value: '@b.text' })]), read('b', { value: '@l.outputs' })], 'cycle: l → b → l'],
    [[{ id: 'm', macro: 'back' }], 'cycle: main → back → main'],
    [[{ id: 'a', tool: 'ledger__reed' }], 'There is no tool ledger__reed'],
    [[{ id: 'a', tool: 'macro_run' }], 'cannot be a step'],
    [[{ id: 'a', tool: 'ledger__read' }], 'needs the argument id'],
    [[{ id: 'a', macro: 'nobody' }], 'There is no macro nobody'],
    [[{ id: 'a', macro: 'child', args: { n: 1 } }, read('b', { value: '@a.outputs.two' })], 'the outputs of a are one'],
    [
      [
        { id: 'a', tool: 'all__get-structured-content', args: { location: 'Chicago' } },
        read('b', { value: '@a.outputs.heat' }),
      ],
      'are temperature',
    ],
    [[read('a', { value: '@nobody.outputs.x' })], 'there is no step nobody'],
    [[read('a', { value: '@first.output.x' })], 'a result has outputs'],
    [[read('a', { value: '@a.text' })], 'has not ended'],
    [[read('a', { value: 'Hi {{ inputs.name }}' })], 'no such input'],
    [[read('a', { value: '{{ input.name }}' })], '"input" is unknown'],
    [[read('a', { value: '$loop.item' })], 'in no loop'],
    [[read('a', { value: '{{ 1 + }}' })], 'syntax error'],
    [[read('a', { value: '@first.outputs[?' })], 'cannot be read'],
    [[loop('l', [read('a')]), read('b', { value: '@a.text' })], 'inside the loop l'],
    [[{ id: 'w', while: '@a.text', steps: [read('a')] }], '$loop.previous'],
    [[{ id: 'c', if: true, steps: [read('a')], else: [read('b', { value: '@a.text' })] }], 'another branch'],
    [[read('first')], 'Another step has this id'],
    [[read('a', {}, { for: [] })], 'exactly one of'],
    [[read('a', {}, { retries: 3 })], 'retries'],
  ]
  for (const [steps, message] of faults)
    await expect(run({ steps: [write('first'), ...steps] })).rejects.toThrow(message)
  await expect(run({ mode: 'phased', phases: [['a']], steps: [read('a'), read('b')] })).rejects.toThrow(
    'b must be in exactly one',
  )
  await expect(run({ format: 2, steps: [] })).rejects.toThrow('newer Flowjig')
  await expect(run({ inputs: { n: { type: 'number', default: 1 } }, steps: [write('a')] }, { m: 2 })).rejects.toThrow(
    'which takes n',
  )
  expect(calls()).toEqual([])
})

test('a value that doubles in each iteration is stopped', async () => {
  const { run } = macroApp()
  const collect = { a: '$loop.previous', b: '$loop.previous' }
  const grow = {
    id: 'grow',
    if: 'loop.index',
    steps: [{ id: 'twice', value: collect }],
    else: [read('seed', { bytes: 9e6 })],
  }
  expect((await run({ steps: [{ id: 'each', range: { to: 99 }, steps: [grow] }] })).error).toMatch(/too large/)
})

test('an unsaved macro is validated, with the line of each fault', async () => {
  const text = '\uFEFFsteps:\r\n  - id: a\r\n    value: 1\r\n  - id: b\r\n    value: "@c.outputs"\r\n'
  const cwd = folder({ 'm.YAML': text, 'bare.yaml': '```yaml\nsteps:\n  - id: a\n    value: @b.outputs\n```\n' })
  expect(await cli(['macro', 'validate', 'm.YAML'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('line 4: b: @c.outputs'),
  })
  expect((await cli(['macro', 'validate', 'bare.yaml'], { cwd })).stdout).toContain('Put a reference in quotes')
  const { invoke } = macroApp()
  const review = await invoke('macro_validate', { macro: text.replace('@c', '@a') })
  expect(review).toEqual({ valid: true, issues: [], links: [{ from: 'a', to: 'b', declared: false }] })
  await expect(invoke('macro_validate', { macro: join(cwd, 'm.YAML') }, { remote: true })).rejects.toThrow(
    'remote caller',
  )
})

test('a save over a file that has changed is refused, and loses neither version', async () => {
  const { invoke } = macroApp()
  const saying = (word) => `# Says ${word}\nsteps: []\noutputs: { word: ${word} }\n`
  const first = await invoke('macro_save', { id: 'say', macro: saying('one') })
  const second = await invoke('macro_save', { id: 'say', macro: saying('two'), revision: first.revision })
  writeFileSync(second.path, readFileSync(second.path, 'utf8').replaceAll('two', 'edited'))
  const refusal = await invoke('macro_save', { id: 'say', macro: saying('three'), revision: second.revision }).catch(
    (error) => error,
  )
  expect(refusal.code).toBe('conflict')
  expect(readFileSync(/ in (.*)\.$/.exec(refusal.message)[1], 'utf8')).toBe(saying('three'))
  await expect(invoke('macro_save', { id: 'say', macro: saying('four') })).rejects.toThrow('exists already')
  await expect(
    invoke('macro_save', { id: 'key', macro: { steps: [read('a', { password: 'hunter22' })] } }),
  ).rejects.toThrow('holds a secret')
  expect(await invoke('macro_get', { id: 'say' })).toMatchObject({
    version: 2,
    yaml: expect.stringContaining('# Says edited'),
    earlierVersions: [1],
  })

  await invoke('macro_delete', { id: 'say' })
  expect((await invoke('macro_list')).macros).toEqual([])
  expect((await invoke('macro_get', { id: 'say', version: 2 })).macro.outputs).toEqual({ word: 'edited' })
  await invoke('macro_delete', { id: 'say', hard: true })
  await expect(invoke('macro_get', { id: 'say', version: 1 })).rejects.toThrow('no version 1')
  await expect(invoke('macro_get', { id: '../config' })).rejects.toThrow('An id is')
})

test('a host hears of an edited file, and has the resources, the prompts and the debugging tools', async () => {
  const { home, put } = macroApp()
  const { client, call } = await mcp({ args: ['--toolsets', 'macros,admin'], env: { FLOWJIG_HOME: home } })
  await client.listTools()
  let heard = 0
  client.setNotificationHandler('notifications/tools/list_changed', () => void heard++)
  put('broken', 'steps: [')
  put('flaky', { description: 'Fails once', steps: [read('a', { failures: 1 })] })
  await soon(() => expect(heard).toBeGreaterThan(0))
  expect((await client.listTools()).tools.filter(({ name }) => name.startsWith('macro__'))).toMatchObject([
    { name: 'macro__flaky', description: 'Fails once', annotations: { readOnlyHint: true } },
  ])
  expect((await call('macro_list')).text).toMatch(/broken cannot be read.*\nflaky\(\) Fails once/)

  await call('record_start', { name: 'twice' })
  const failed = await call('macro_run', { id: 'flaky' })
  expect(failed.isError).toBe(true)
  await call('macro__flaky')
  await call('record_stop')
  expect((await call('macro_infer')).text).toContain('macro: flaky')
  expect((await call('recording_show')).text).toContain('1 macro__flaky {} failed')
  expect((await call('run_trace', { id: JSON.parse(failed.text).runId })).text).toContain('a broke')
  expect((await call('macro_validate', { id: 'flaky' })).text).toBe('Valid.')

  const { resources } = await client.listResources()
  for (const kind of ['macros/flaky', 'recordings/', 'runs/']) {
    const { uri } = resources.find((resource) => resource.uri.startsWith(`flowjig://${kind}`))
    expect((await client.readResource({ uri })).contents[0].text).toMatch(/ledger__read|macro__flaky/)
  }
  const prompt = async (name, args) => (await client.getPrompt({ name, arguments: args })).messages[0].content.text
  expect(await prompt('create_macro', { task: 'tidying' })).toContain('tidying')
  expect(await prompt('debug_macro', { id: 'flaky' })).toContain('a: a broke')
  expect(await prompt('optimize_macro', { id: 'flaky' })).toMatch(/last run took \d+ ms: a \d+ ms/)
  expect(await prompt('macro_best_practices')).toContain('depends_on')
})

test("a recording holds one client's calls, from the moment that each ends", async () => {
  const { invoke } = macroApp()
  await invoke('record_start', { name: 'mine' })
  await invoke('ledger__read', { id: 'own' })
  await invoke('ledger__read', { id: 'other' }, { session: 'other' })
  expect((await invoke('recording_show')).calls).toMatchObject([{ n: 1, args: { id: 'own' } }])
  await expect(invoke('record_stop', {}, { session: 'other' })).rejects.toThrow('No recording')
  await expect(invoke('record_start')).rejects.toThrow('under way')
  await expect(invoke('macro_create', { id: 'm', inputs: { name: 'unused' } })).rejects.toThrow('No recorded argument')
  await expect(invoke('macro_create', { id: 'm', steps: [4] })).rejects.toThrow('no 4')
})

test.each([false, true])('a client of the HTTP server records and replays (stateless: %s)', async (modern) => {
  const { home, calls } = macroApp()
  const server = await serve({ home })
  const { text: call } = await httpClient(server.mcp, (await server.token({ role: 'editor' })).token, { modern })
  await call('record_start')
  await call('ledger__write', { id: 'first' })
  await call('record_stop')
  await call('macro_create', { id: 'm', inputs: { id: 'first' } })
  await call('macro__m', { id: 'second' })
  expect(calls()).toEqual(['first', 'second'])
})

test('a secret is in no file once the run has ended, and still flows from a result to an argument', async () => {
  const { invoke, home, runtime } = macroApp()
  const key = `ghp_${'a1B2'.repeat(9)}`
  await invoke('record_start')
  await invoke('ledger__read', { id: 'login', password: 'correct horse', value: { token: 'session-one' } })
  await invoke('ledger__write', {
    id: `clone https://${key}@example.com`,
    headers: { Authorization: 'Bearer session-one' },
  })
  await invoke('record_stop')
  const { macro } = await invoke('macro_create', { id: 'm', inputs: { pass: 'correct horse' } })
  expect(macro.inputs).toEqual(
    Object.fromEntries(['pass', 'token', 'secret'].map((name) => [name, { type: 'string', writeOnly: true }])),
  )
  expect(macro.steps[1].args.id).toBe('clone https://{{ inputs.secret }}@example.com')
  expect(macro.steps[1].args.headers.Authorization).toMatch(/^Bearer \{\{ /)
  expect(
    (await invoke('macro_run', { id: 'm', input: { pass: 'battery staple', token: 'session-two', secret: key } }))
      .status,
  ).toBe('success')
  await runtime.close()
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
  expect(stored.join()).not.toMatch(/horse|staple|session-(one|two)|ghp_/)
})

test('a failed run keeps its secret input for a resumption', async () => {
  const { invoke, run } = macroApp()
  const steps = [read('a', { failures: 1, value: '$inputs.password' })]
  const { runId: id } = await run(
    { inputs: { password: {} }, steps, outputs: { a: '@a.outputs.value' } },
    { password: 'open-sesame' },
  )
  expect((await invoke('run_resume', { id })).outputs).toEqual({ a: 'open-sesame' })
})

test('a command that does not wait leaves its run going, and another can cancel it', async () => {
  const { home, put, calls } = macroApp()
  put('slow', { steps: [read('a', { ms: 60_000 })] })
  const flowjig = async (...args) => (await cli([...args, '--json'], { env: { FLOWJIG_HOME: home } })).json
  const { runId } = await flowjig('macro', 'run', 'slow', '--no-wait')
  await soon(() => expect(calls()).toEqual(['a']))
  expect((await flowjig('run', 'status', runId)).status).toBe('running')
  await flowjig('run', 'cancel', runId)
  await soon(async () => expect((await flowjig('run', 'status', runId)).status).toBe('cancelled'))
})

test('the published schema is that of the format', () => {
  const published = JSON.parse(readFileSync(join(packageFolder, 'schemas', 'macro.schema.json'), 'utf8'))
  expect(published, 'Run: npx tsx scripts/macro-schema.ts').toEqual(z.toJSONSchema(macroSchema))
})

test('the examples run', async () => {
  const root = folder({ 'notes/a.txt': 'TODO: feed the cat\nDone', 'notes/b.txt': '', 'notes/c.png': '' })
  const { put, invoke } = macroApp({}, { files: filesystemServer(root), memory: memoryServer() })
  const examples = join(packageFolder, 'examples', 'macros')
  for (const name of readdirSync(examples)) put(name.replace('.yaml', ''), readFileSync(join(examples, name), 'utf8'))
  const input = { folder: join(root, 'notes'), backup: join(root, 'backup') }
  expect((await invoke('macro_run', { id: 'collect_todos', input })).outputs).toEqual({
    todos: ['feed the cat'],
    copied: 2,
  })
  expect(readdirSync(input.backup)).toEqual(['a.txt', 'b.txt'])
})
