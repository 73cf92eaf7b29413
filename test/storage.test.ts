import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { cacheOf } from '../src/workflows/catalog/load.ts'
import { catalog } from './catalog.ts'
import { app, cli, cliPath, folder } from './harness.ts'

const posix = process.platform !== 'win32'
const macro = (description) => `description: ${description}\nsteps:\n  - { id: a, tool: gate_list }\n`
const inHome = (home, ...args) => cli(args, { env: { FLOWJIG_HOME: home } })
const under = ([command, ...prefix], home, ...args) =>
  spawnSync(command, [...prefix, process.execPath, cliPath, ...args], {
    env: { ...process.env, FLOWJIG_HOME: home },
    encoding: 'utf8',
  })

/** A limit on a file's size cuts a write short, just as a full disk does. */
const littleRoom = ['sh', '-c', 'ulimit -f 400; exec "$@"', 'sh']

test.runIf(posix)('a full disk leaves the old file whole, and nothing beside it', async () => {
  const before = JSON.stringify({ note: 'x'.repeat(1_000_000) })
  const home = folder({ 'config.json': before })
  const { status, stderr } = under(
    littleRoom,
    home,
    'upstream',
    'import',
    '--config',
    '{"servers":{"a":{"command":"a"}}}',
  )
  expect([status, stderr]).toEqual([1, expect.stringContaining('config.json cannot be written')])
  expect(readFileSync(join(home, 'config.json'), 'utf8')).toBe(before)
  expect(readdirSync(home).filter((name) => !name.startsWith('flowjig.db'))).toEqual(['config.json'])
})

test.runIf(posix)('a file that is replaced keeps its mode, and a link to it stays a link', async () => {
  const home = folder({ 'elsewhere/m.yaml': macro('old'), 'macros/.keep': '' })
  chmodSync(join(home, 'elsewhere/m.yaml'), 0o660)
  symlinkSync(join(home, 'elsewhere/m.yaml'), join(home, 'macros/m.yaml'))
  const { invoke } = app({ home })
  const { revision } = await invoke('macro_get', { id: 'm' })
  await invoke('macro_save', { id: 'm', macro: macro('new'), revision })
  expect(readFileSync(join(home, 'elsewhere/m.yaml'), 'utf8')).toContain('new')
  expect(statSync(join(home, 'elsewhere/m.yaml')).mode & 0o777).toBe(0o660)
  expect(statSync(join(home, 'flowjig.db')).mode & 0o777).toBe(0o600)
})

/** Root heeds no mode until it gives that power up. */
const heedingModes = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env']
const modesCount = posix && spawnSync(heedingModes[0], [...heedingModes.slice(1), 'true']).status === 0

test.runIf(modesCount)('a home that cannot be written is read, and a write says why it fails', async () => {
  const home = folder()
  await inHome(home, 'token', 'create', 'earlier', '--role', 'viewer')
  chmodSync(home, 0o500)
  onTestFinished(() => chmodSync(home, 0o700))
  const run = (...args) => under(heedingModes, home, ...args)
  expect(run('token', 'list')).toMatchObject({ status: 0, stdout: expect.stringContaining('earlier') })
  expect(run('gate', 'list').status).toBe(0)
  expect(under(heedingModes, join(home, 'none'), 'skill', 'route', 'debug a test').status).toBe(0)
  expect(run('validate', 'examples/workflows/greet.yaml').status).toBe(0)
  expect(run('token', 'create', '--role', 'viewer')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('flowjig.db cannot be written'),
  })
})

test('a damaged database is named and left as it is, and what needs none goes on', async () => {
  const junk = 'not a database '.repeat(1000)
  const home = folder({ 'flowjig.db': junk })
  const once = expect.stringMatching(/^[^\n]*flowjig\.db is damaged[^\n]*\n$/)
  expect(await inHome(home, 'token', 'list')).toMatchObject({ status: 1, stderr: once })
  expect(await inHome(home, 'validate', 'examples/workflows/greet.yaml')).toMatchObject({ status: 0, stderr: once })
  expect(await inHome(home, 'skill', 'route', 'debug a test')).toMatchObject({ status: 0, stderr: once })
  expect(readFileSync(join(home, 'flowjig.db'), 'utf8')).toBe(junk)
})

test('damage inside the catalogue’s index is named, and is no finding', async () => {
  const name = `n8n-${catalog.release}.v1.index`
  const cache = folder()
  const index = join(cache, 'catalog', name)
  cpSync(join(cacheOf(app().context), name), index)
  const bytes = readFileSync(index)
  writeFileSync(index, bytes.fill(0, 4 + bytes.readUInt32LE()))
  const { status, stderr } = await cli(['validate', 'examples/workflows/greet.yaml'], { env: { FLOWJIG_CACHE: cache } })
  expect([status, stderr]).toEqual([1, `${index} is damaged. Delete it, and it will be made again.\n`])
})

/** Another process that changes the configuration, and prints each change once it is made. */
function changer(home, name, times) {
  const script = `
    import { Flowjig } from ${JSON.stringify(new URL('../dist/index.js', import.meta.url))}
    const jig = new Flowjig({ home: ${JSON.stringify(home)} })
    for (let n = 0; n < ${times}; n++) {
      await jig.upstreams.import({ config: JSON.stringify({ servers: { ['${name}' + n]: { command: 'a' } } }) })
      console.log('${name}' + n)
    }
    await jig.close()`
  return spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: ['ignore', 'pipe', 'inherit'] })
}

const serversIn = (home) => Object.keys(JSON.parse(readFileSync(join(home, 'config.json'), 'utf8')).mcpServers)

test('processes that change the configuration at once lose no change', async () => {
  const home = folder()
  await Promise.all(['a', 'b', 'c'].map((name) => once(changer(home, name, 25), 'exit')))
  expect(serversIn(home)).toHaveLength(75)
})

test('a kill amid changes loses none that was reported, and leaves no lock', async () => {
  const home = folder()
  for (const name of ['a', 'b', 'c']) {
    const child = changer(home, name, 10_000)
    let reported = ''
    child.stdout.on('data', (chunk) => {
      reported += chunk
      if (reported.length > 30) child.kill('SIGKILL')
    })
    await once(child, 'close')
    expect(serversIn(home)).toEqual(expect.arrayContaining(reported.trim().split('\n')))
  }
})

test('files of a newer format are refused and left as they are', async () => {
  const files = {
    'macros/m.yaml': `format: 2\n${macro('later')}`,
    'gate-latch.json': '{"version":2}',
    'draft.yaml': 'format: 2\nnodes:\n  Hook: {webhook: {httpMethod: post, path: a}}\n',
  }
  const home = folder(files)
  const { invoke } = app({ home })
  await expect(invoke('macro_delete', { id: 'm', confirm: true })).rejects.toThrow(/newer Flowjig/)
  const { revision } = await invoke('macro_get', { id: 'm' })
  await expect(invoke('macro_save', { id: 'm', macro: macro('now'), revision })).rejects.toThrow(/newer Flowjig/)
  await expect(invoke('gate_start', { request: 'Add a test', project: home })).rejects.toThrow(/newer Flowjig/)
  expect((await inHome(home, 'fix', join(home, 'draft.yaml'))).stdout).toContain('newer Flowjig')
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(home, name), 'utf8')).toBe(text)
})

test('a deleted macro that could not be read is kept byte for byte', async () => {
  const bytes = Buffer.from(macro('café'), 'latin1')
  const home = folder({ 'macros/m.yaml': bytes })
  await app({ home }).invoke('macro_delete', { id: 'm', confirm: true })
  expect(readFileSync(join(home, 'macros/.versions/m/1.yaml'))).toEqual(bytes)
})

test('every table exports as JSON Lines, less what guards access', async () => {
  const home = folder()
  const { invoke } = app({ home })
  await invoke('token_create', { role: 'viewer', name: 'ci' })
  await invoke('macro_save', { id: 'm', macro: macro('one') })
  const { runId } = await invoke('macro_run', { id: 'm' })
  const path = join(home, 'all.jsonl')
  const { rows } = await invoke('data_export', { path })
  const lines = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const rowsOf = (name) => lines.filter(({ table }) => table === name).map(({ row }) => row)
  expect(lines).toHaveLength(Object.values(rows).reduce((sum, count) => sum + count))
  expect(rowsOf('formats')).toContainEqual({ name: 'tokens', version: 1 })
  expect(rowsOf('runs')).toMatchObject([{ id: runId }])
  expect(rowsOf('audit')).toContainEqual(expect.objectContaining({ name: 'token_create' }))
  expect(rowsOf('tokens')).toMatchObject([{ name: 'ci' }])
  expect(rowsOf('tokens')[0]).not.toHaveProperty('hash')
  await expect(invoke('data_export', { path })).rejects.toThrow(/already exists/)
  await expect(invoke('data_export', { path: `${path}2`, tables: ['marker_secret'] })).rejects.toThrow(/no table/)
})
