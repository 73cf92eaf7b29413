import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { app, cli, folder, mcp } from '../../../test/harness.ts'
import { exported, ferns, linesOf, request } from '../../../test/library.ts'
import { database } from '../../platform/database.ts'
import { requireWorkflow } from '../draft/read.ts'
import { exampleById, keep } from './entries.ts'

const key = `sk-ant-${'a1B2'.repeat(8)}`

test('a new library answers with a bundled draft, and with none for something unlike them all', async () => {
  const { call } = await mcp({ env: { FLOWJIG_HOME: folder() } })
  const { text } = await call('workflow_search', {
    query: 'Text me when my site stops responding; check its URL often',
  })
  expect(text).toMatch(/^0\.\d\d reference {2}\w{12} {2}Uptime check {2}\(bundled\)/)
  expect(text).toContain('Ping.error -> Alert')
  const byId = await call('workflow_search', { query: text.split(/ +/)[2] })
  expect(byId.text).toContain('description: Every five minutes')

  const promptFor = async (description) => (await call('workflow_prompt', { description })).text
  expect(await promptFor('A Telegram bot that answers questions with Claude')).toContain('name: Telegram bot')
  expect(await promptFor('Copy new Outlook attachments to OneDrive')).not.toContain('A similar workflow')
})

test('a near-identical request is direct, and the same nodes for another purpose are a reference', async () => {
  const { invoke, context } = app()
  keep(context, catalog, await requireWorkflow(context, ferns()), { sourceKind: 'build', request })
  const modeOf = async (query) => (await invoke('workflow_search', { query })).mode
  expect(await modeOf(request)).toBe('direct')
  expect(await modeOf('each friday at 9 please tell our #kitchen Slack channel to water all ferns!')).toBe('direct')
  expect(await modeOf('Each Monday, tell Slack that the rent is due')).toBe('reference')
})

test('between equals, deploys and trials decide, and an entry whose trial failed is no example', async () => {
  const { invoke, context } = app()
  const add = async (text, facts) =>
    keep(context, catalog, await requireWorkflow(context, ferns({ text })), { sourceKind: 'build', request, ...facts })
      .id
  const failed = await add('1', { trial: { ok: false } })
  expect((await invoke('workflow_prompt', { description: request })).sources).not.toContain(failed)
  const [plain, deployed] = [await add('2'), await add('3', { deployed: true })]
  const { matches } = await invoke('workflow_search', { query: request, limit: 3 })
  expect(matches.map(({ id }) => id)).toEqual([deployed, plain, failed])
})

test('an example gives up its long values, then its parameters, to fit', async () => {
  const { context } = app()
  const workflow = await requireWorkflow(context, ferns({ text: 'Water them. '.repeat(50) }))
  const { id } = keep(context, catalog, workflow, { sourceKind: 'build' })
  const [whole, cut, outline, none] = [2000, 400, 150, 50].map((room) => exampleById(context, id, room))
  expect(whole).not.toContain('…')
  expect(cut).toMatch(/text: .{40,60}…/)
  expect(outline).toContain('Tell: {slack: …}')
  expect(none).toBeUndefined()
})

test('secrets, pinned data and static data reach neither the library nor telemetry', async () => {
  const home = folder()
  const { invoke, runtime } = app({ home, telemetry: true })
  const workflow = exported(`Fetch prices ${key}`, 'httpRequest', { url: `https://example.com/prices?key=${key}` })
  workflow.nodes[1].parameters.headerParametersUi = { parameter: [{ name: 'X-Api-Key', value: 'opensesame' }] }
  Object.assign(workflow, {
    pinData: { Start: [{ json: { pinned: 'card-4111' } }] },
    staticData: { cursor: 'cursor-77' },
  })
  await invoke('workflow_prompt', { description: `Fetch prices from https://example.com/prices with ${key}` })
  await invoke('workflow_validate', { workflow })
  const { lines } = await invoke('library_export')
  await runtime.close()
  expect(linesOf(lines).find(({ sourceKind }) => sourceKind === 'build').workflow.nodes[1].parameters.url).toMatch(
    /key=redacted_/,
  )
  const telemetry = readdirSync(join(home, 'telemetry')).map((name) => readFileSync(join(home, 'telemetry', name)))
  for (const secret of [key, 'opensesame', 'card-4111', 'cursor-77']) expect(lines + telemetry).not.toContain(secret)
})

test('entries are listed, shown, exported and removed, and a removed bundled draft stays away', async () => {
  const options = { env: { FLOWJIG_HOME: folder() }, cwd: folder() }
  const run = (...args) => cli(['library', ...args], options)
  const { total, entries } = (await run('list', '--limit', '1', '--json')).json
  const [{ id, name }] = entries
  expect(total).toBeGreaterThanOrEqual(20)
  expect((await run('show', id)).stdout).toContain(`name: ${name}`)
  expect(await run('remove', id, 'nothing')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no entry nothing'),
  })
  expect((await run('remove', id)).stdout).toBe('Removed 1.\n')
  expect((await cli(['search', name], options)).stdout).not.toContain(id)

  await run('export', 'all.jsonl')
  const lines = linesOf(readFileSync(join(options.cwd, 'all.jsonl'), 'utf8'))
  expect(lines).toHaveLength(total - 1)
  expect(lines[0]).toMatchObject({ version: 1, kind: 'entry', workflow: { nodes: expect.any(Array) } })
  expect((await run('export', 'all.jsonl')).stderr).toContain('already exists')
}, 60_000)

test('an agent asks before it removes entries', async () => {
  const removal = app().invoke('library_remove', { source: 'bundled' }, { kind: 'agent' })
  await expect(removal).rejects.toMatchObject({ code: 'denied' })
})

test("a process sees another's entries and removals, and opens the index that it saved", async () => {
  const home = folder()
  const [reader, writer] = [app({ home }), app({ home })]
  const best = async ({ invoke }) => (await invoke('workflow_search', { query: 'zebra77' })).matches[0]
  expect(await best(reader)).toBeUndefined()
  for (let number = 0; number < 120; number++)
    keep(writer.context, catalog, exported(`Feed zebra${number}`), { sourceKind: 'folder' })
  const { id } = await best(reader)
  writer.context.use(database).run("UPDATE library_entries SET words = '{}'")
  expect(await best(app({ home }))).toMatchObject({ id })
  await writer.invoke('library_remove', { ids: [id] })
  expect(await best(reader)).toBeUndefined()
})

test('a library of a newer format is refused, and a prompt does without it', async () => {
  const warnings = []
  const { invoke, context } = app({ logger: { warn: (message) => warnings.push(message) } })
  context.use(database).run("INSERT INTO formats VALUES ('library', 99)")
  await expect(invoke('library_list')).rejects.toThrow('newer Flowjig')
  expect(await invoke('workflow_prompt', { description: request })).toMatchObject({ mode: 'scratch' })
  expect(warnings[0]).toContain('newer Flowjig')
})

test('eight processes that write at once lose nothing', async () => {
  const [home, rounds] = [folder(), 6]
  const hosts = await Promise.all(
    Array.from({ length: 8 }, () => mcp({ env: { FLOWJIG_HOME: home, FLOWJIG_TELEMETRY: 'true' } })),
  )
  await Promise.all(
    hosts.map(async ({ call }, host) => {
      for (let round = 0; round < rounds; round++) {
        await call('workflow_prompt', { description: request })
        await call('workflow_validate', { workflow: ferns({ text: `Ferns ${host} ${round}` }) })
      }
    }),
  )
  const { invoke } = app({ home })
  expect((await invoke('library_list', { source: 'build' })).total).toBe(8 * rounds)
  expect((await invoke('library_patterns')).attemptsPerBuild).toEqual({ 1: 8 * rounds })
  const days = readdirSync(join(home, 'telemetry')).filter((name) => name.startsWith('flowjig-'))
  expect(days.flatMap((name) => linesOf(readFileSync(join(home, 'telemetry', name), 'utf8')))).toHaveLength(16 * rounds)
}, 120_000)
