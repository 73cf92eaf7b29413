import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { app, cli, folder, mcp } from '../../../test/harness.ts'
import { exported, ferns, linesOf, request } from '../../../test/library.ts'
import { anthropicServer } from '../../../test/models.ts'
import { FileLibrary, Flowjig, NullLibrary } from '../../surfaces/sdk/index.ts'
import { saveBuild } from './builds.ts'

const wrong = ferns({ operation: 'broadcast' })
const warning = /Mistakes of earlier builds:\n- slack operation: .*broadcast.*\[invalid-choice\]/

test('over MCP a repeated mistake becomes a warning, is resolved by clean builds, and returns as a regression', async () => {
  const env = { FLOWJIG_HOME: folder() }
  const { call } = await mcp({ env })
  async function build(...drafts) {
    const { text } = await call('workflow_prompt', { description: request })
    for (const workflow of drafts) await call('workflow_validate', { workflow })
    return text
  }
  const pattern = async () => (await cli(['patterns', '--json'], { env })).json.patterns[0]
  let count = 0
  const right = () => ferns({ text: `Water the ${++count} ferns` })

  expect(await build(wrong, right())).not.toContain('Mistakes')
  expect(await pattern()).toMatchObject({ rule: 'invalid-choice', state: 'draft' })
  await build(wrong, right())
  await build(wrong, right())
  expect(await pattern()).toMatchObject({ state: 'confirmed', failures: 3, warned: { builds: 2, passed: 0 } })

  for (let clean = 0; clean < 5; clean++) expect(await build(right())).toMatch(warning)
  expect(await pattern()).toMatchObject({ state: 'resolved', inPrompt: false, warned: { builds: 7, passed: 5 } })

  expect(await build(wrong, right())).not.toContain('Mistakes')
  expect(await pattern()).toMatchObject({ state: 'confirmed', regressed: true })
  expect(await build()).toContain('- (Back again) slack operation')

  const { json } = await cli(['patterns', '--days', '1', '--json'], { env })
  expect(json).toMatchObject({ builds: 9, attemptsPerBuild: { 1: 5, 2: 4 } })
  expect(json.history.map(({ resolved, regressed }) => resolved - regressed)).toEqual([0, 0, 0, 0, 0, 0, 0, 1, -1])
  expect((await cli(['patterns'], { env })).stdout).toContain('invalid-choice (regression): score')
}, 120_000)

test('on the command line, a prompt and the checks after it are one build', async () => {
  const options = { env: { FLOWJIG_HOME: folder() }, cwd: folder({ 'wrong.yaml': wrong, 'right.yaml': ferns() }) }
  await cli(['prompt', request], options)
  await cli(['validate', 'wrong.yaml'], options)
  await cli(['validate', 'right.yaml'], options)
  const { json } = await cli(['prompt', request.replace('16', '17'), '--json'], options)
  expect(json).toMatchObject({ mode: 'direct', warnedRules: ['invalid-choice'] })
  expect(json.prompt).toMatch(/nearly the same request.*\n```yaml\nname: Ferns/)
}, 60_000)

test("with a FileLibrary the SDK's builds learn, and telemetry has their tokens and timings", async () => {
  const model = await anthropicServer([wrong, ferns(), wrong, wrong, wrong])
  const [home, telemetry, kept] = [folder(), folder({ 'flowjig-2020-01-01.jsonl': '', 'mine.jsonl': '' }), folder()]
  const jig = new Flowjig({ ...model.options, home, telemetry, library: new FileLibrary(kept) })
  const first = await jig.build(request, { dryRun: true })
  expect(first).toMatchObject({ generationAttempts: 2, mode: 'reference', warnedRules: [] })
  await expect(jig.build(`${request}, please`, { dryRun: true })).rejects.toMatchObject({
    warnedRules: ['invalid-choice'],
  })
  expect(model.requests[2].body.system[0].text).toMatch(warning)

  expect((await jig.library.list({ source: 'build' })).entries).toMatchObject([
    {
      request,
      cluster: 'scheduleTrigger → slack',
      credentialsNeeded: [{ credentialType: 'slackApi' }],
      build: { mode: 'reference', attempts: 2, failedRules: { 'invalid-choice': 1 }, sources: first.sources },
      outcomes: { retrievals: 1, direct: 1, firstTry: 0, meanAttempts: 3, failedRules: { 'invalid-choice': 1 } },
    },
  ])
  await jig.close()
  expect(readdirSync(kept)).toContain('library.db')

  const [today, ...others] = readdirSync(telemetry)
  expect(others).toEqual(['mine.jsonl', 'pattern-history.jsonl', 'patterns.json'])
  const events = linesOf(readFileSync(join(telemetry, today), 'utf8'))
  expect(events.slice(0, 4)).toMatchObject([
    { event: 'build_start', request, timestamp: expect.any(String), sessionId: expect.any(String) },
    { event: 'generation_attempt', tokensInput: 1850, tokensOutput: 200, issues: [{ rule: 'invalid-choice' }] },
    { event: 'generation_attempt', attempt: 2, validationPassed: true, durationMs: expect.any(Number) },
    { event: 'build_complete', outcome: 'valid', attempts: 2 },
  ])
  expect(events.at(-1)).toMatchObject({ event: 'build_complete', outcome: 'failed', attempts: 3 })
  const { patterns } = JSON.parse(readFileSync(join(telemetry, 'patterns.json'), 'utf8'))
  expect(patterns[0].stickinessBoost).toBeGreaterThan(0)
})

test('by default the SDK keeps nothing, and telemetry alone learns patterns but keeps no workflow', async () => {
  for (const [options, warned] of [
    [{}, []],
    [{ library: new NullLibrary(), telemetry: true }, ['invalid-choice']],
  ]) {
    const model = await anthropicServer([wrong, ferns(), ferns()])
    const jig = new Flowjig({ ...model.options, home: folder(), ...options })
    await jig.build(request, { dryRun: true })
    expect(await jig.build(request, { dryRun: true })).toMatchObject({ mode: 'reference', warnedRules: warned })
    expect((await jig.library.list({ source: 'build' })).total).toBe(0)
    await expect(jig.library.sync({ from: folder() })).rejects.toThrow('new FileLibrary()')
    await jig.close()
  }
})

test('a workflow goes to the request that it answers, and to none if it is unrelated or from another session', async () => {
  const { invoke } = app()
  const other = 'Read the RSS feed of our blog by hand'
  await invoke('workflow_prompt', { description: request })
  await invoke('workflow_prompt', { description: other })
  await invoke('workflow_validate', { workflow: exported('Pause', 'wait') })
  await invoke('workflow_validate', { workflow: wrong }, { session: 'another' })
  expect((await invoke('library_patterns')).builds).toBe(0)

  await invoke('workflow_validate', { workflow: ferns({ text: 'First try' }) })
  await invoke('workflow_validate', { workflow: ferns() })
  await invoke('workflow_validate', { workflow: ferns() })
  await invoke('workflow_validate', { workflow: exported('Blog', 'rssFeedRead', { url: 'https://example.com/rss' }) })
  expect((await invoke('library_list', { source: 'build' })).entries).toMatchObject([
    { name: 'Blog', request: other, build: { attempts: 1 } },
    { name: 'Ferns', request, build: { attempts: 2 } },
  ])
})

test('a mended draft is the same attempt, and one that cannot be read is an attempt too', async () => {
  const { invoke } = app()
  await invoke('workflow_prompt', { description: request })
  await invoke('workflow_validate', { workflow: 'nodes:\n  - [\n' })
  const { workflow } = await invoke('workflow_validate', { workflow: ferns({ operation: 'Post' }) })
  await invoke('workflow_validate', { workflow })
  expect(await invoke('library_patterns')).toMatchObject({
    attemptsPerBuild: { 2: 1 },
    patterns: [
      { rule: 'syntax', impact: 1 },
      { rule: 'invalid-choice', impact: 0.5 },
    ],
  })
})

test("a remote caller's path is not read for the library", async () => {
  const { invoke } = app()
  const remote = { remote: true }
  await invoke('workflow_prompt', { description: request }, remote)
  const workflow = join(folder({ 'ferns.yaml': ferns() }), 'ferns.yaml')
  await expect(invoke('workflow_validate', { workflow }, remote)).rejects.toMatchObject({ code: 'denied' })
  expect((await invoke('library_patterns')).builds).toBe(0)
})

test('a mistake in one shape of workflow is still warned of there after clean builds of others', async () => {
  const { invoke } = app()
  await invoke('workflow_prompt', { description: request })
  await invoke('workflow_validate', { workflow: wrong })
  const feed = 'Read the RSS feed of our blog by hand'
  for (let clean = 0; clean < 5; clean++) {
    await invoke('workflow_prompt', { description: feed })
    await invoke('workflow_validate', {
      workflow: exported('Blog', 'rssFeedRead', { url: `https://example.com/${clean}` }),
    })
  }
  expect((await invoke('workflow_prompt', { description: feed })).warnedRules).toEqual([])
  expect((await invoke('workflow_prompt', { description: request })).warnedRules).toEqual(['invalid-choice'])
})

test('a prompt holds at most ten warnings, and with them stays inside its budget', async () => {
  const { invoke, context } = app()
  const failed = Array.from({ length: 14 }, (_, at) => ({
    rule: `rule-${at}`,
    example: 'is no choice here. '.repeat(8),
  }))
  const guidance = { retrieved: [], sources: [], warnedRules: [], expected: [] }
  saveBuild(context, { id: 'one', time: Date.now(), request, ...guidance, attempts: [{ versions: [], failed }] })
  const { prompt, warnedRules } = await invoke('workflow_prompt', { description: request })
  expect(warnedRules).toHaveLength(10)
  expect(countTokens(prompt)).toBeLessThanOrEqual(1950)
})
