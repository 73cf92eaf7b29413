import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import '../../../../test/catalog.ts'
import { app, cli, folder, mcp } from '../../../../test/harness.ts'
import { single } from '../../../../test/rules.ts'

const draft = `# Asks for a page.
name: Fetch
nodes:
  Start: { manualTrigger: {} }
  Call:
    httpRequest:
      url: example.com # no scheme
links: Start -> Call
`
const json = (workflow) => `${JSON.stringify(workflow, null, 2)}\n`
const sound = json(single('limit', { maxItems: 2 }))
const misspelt = json(single('limit', { max_items: 2 }))

test('validate shows each finding in its line, and fails on an error', async () => {
  const { status, stdout } = await cli(['validate', 'a.yaml'], { cwd: folder({ 'a.yaml': draft }) })
  expect(stdout).toMatch(/^a\.yaml:7:12 error "Call" parameters\.url: The address must start .* \[url]\n/)
  expect(stdout).toMatch(
    /\n {2}7 \| url: example\.com # no scheme\n {4}\| {6}\^{11}\n1 workflow: 1 error, 0 warnings\./,
  )
  expect(status).toBe(1)
})

test('a * that the shell left is expanded', async () => {
  const cwd = folder({ 'a.json': sound, 'B.JSON': sound, 'package.json': '{}', 'c.yaml': draft })
  expect((await cli(['validate', '*.json'], { cwd })).stdout).toContain('2 workflows')
  expect((await cli(['validate', 'x*.json'], { cwd })).stderr).toContain('x*.json')
})

test('a frame marks a wrong key, and the place inside Code', async () => {
  const code =
    'code:\n      colour: red\n      jsCode: |\n        const total = 1\n        return [{ total, more: totl }]'
  const file = join(folder({ 'a.yaml': draft.replace(/httpRequest:\n.*/, code) }), 'a.yaml')
  const { issues } = await app().invoke('workflow_check', { targets: [file] })
  expect(issues.map(({ frame }) => frame)).toEqual([
    '7 | colour: red\n  | ^^^^^^',
    `10 | return [{ total, more: totl }]\n   | ${' '.repeat(23)}^^^^`,
  ])
})

test('validate walks a folder, passes over other files and goes on after a broken one', async () => {
  const cwd = folder({
    'a.json': `\ufeff${sound.replaceAll('\n', '\r\n')}`,
    'deep/b.JSON': misspelt,
    'deep/c.json': sound.slice(0, 200),
    'deep/d.json': Buffer.from([0xff, 0xfe, 0]),
    'a.cases.yaml': 'nodes: 1',
    'package.json': '{}',
    'node_modules/e.json': misspelt,
  })
  const { checked, issues } = (await cli(['validate', '.', '--json'], { cwd })).json
  expect(checked).toBe(4)
  expect([...new Set(issues.map(({ source, rule }) => `${source} ${rule}`))]).toEqual([
    `${join('deep', 'b.JSON')} unknown-parameter`,
    `${join('deep', 'c.json')} syntax`,
    `${join('deep', 'd.json')} syntax`,
  ])
})

test('validate writes SARIF', async () => {
  const { json: log } = await cli(['validate', 'a b.yaml', '--format', 'sarif'], { cwd: folder({ 'a b.yaml': draft }) })
  const [{ tool, results }] = log.runs
  const physicalLocation = { artifactLocation: { uri: 'a%20b.yaml' }, region: { startLine: 7, startColumn: 12 } }
  expect(results).toMatchObject([{ ruleId: 'url', level: 'error', locations: [{ physicalLocation }] }])
  expect(tool.driver.rules.map(({ id }) => id)).toContain('url')
})

test('a frame shows no secret, and only part of a long line', async () => {
  const key = `sk-${'a1B2'.repeat(8)}`
  const file = join(
    folder({ 'a.json': JSON.stringify(single('httpRequest', { url: `example.com/${key}` })) }),
    'a.json',
  )
  const { issues } = await app().invoke('workflow_check', { targets: [file] })
  expect(issues.map(({ rule }) => rule)).toEqual(['url', 'secret'])
  expect(JSON.stringify(issues)).not.toContain('a1B2')
  expect(issues[0].frame).toMatch(/^1 \| .{0,40}"url":"example\.com\/\*+/)
})

test('a target that is nowhere says so', async () => {
  const { status, stderr } = await cli(['validate', 'gone'], { cwd: folder() })
  expect([status, stderr]).toEqual([1, expect.stringContaining('There is no file or folder gone')])
})

test('rules are switched off in the configuration, and a wrong id is refused', async () => {
  const cwd = folder({ 'a.yaml': draft, 'config.json': '{"disabledRules": ["url"]}' })
  expect((await cli(['validate', 'a.yaml'], { cwd, env: { FLOWJIG_HOME: cwd } })).status).toBe(0)
  const { rules } = await app({ home: cwd }).invoke('rule_list')
  expect(rules.filter(({ enabled }) => !enabled)).toMatchObject([{ id: 'url' }])
  const wrong = app({ disabledRules: ['urls'] }).invoke('workflow_validate', { workflow: draft })
  await expect(wrong).rejects.toThrow('Did you mean "url"?')
})

test('fix mends files in place, keeps comments, and writes nothing on a dry run', async () => {
  const cwd = folder({ 'a.json': misspelt, 'b.yaml': draft.replace('url:', 'method: post\n      url:') })
  const read = (name) => readFileSync(join(cwd, name), 'utf8')
  expect((await cli(['fix', '.', '--dry-run'], { cwd })).stdout).toContain('(not written)')
  expect(read('a.json')).toBe(misspelt)
  const { status, stdout } = await cli(['fix', '.'], { cwd })
  expect(stdout).toContain('a.json fixed "Node" parameters.max_items: Renamed "max_items" to "maxItems".')
  expect([status, read('a.json')]).toEqual([1, sound])
  expect(read('b.yaml')).toMatch(/# Asks for a page.*method: POST.*# no scheme/s)
})

test('over MCP a model gets what is left and the repaired text', async () => {
  const { call } = await mcp()
  expect((await call('workflow_validate', { workflow: sound })).text).toBe('Valid.')
  expect((await call('workflow_validate', { workflow: draft })).text).toMatch(/^Not valid: 1 error/)
  const { text } = await call('workflow_validate', { workflow: `Here it is:\n\`\`\`json\n${misspelt}\`\`\`` })
  expect(text).toMatch(/^Valid after repair\.\nfixed "Node"/)
  expect(text).toContain(sound)
})

test('an error in a draft has its line and column', async () => {
  const { valid, issues } = await app().invoke('workflow_validate', { workflow: draft.replace('-> Call', '-> Gone') })
  expect([valid, issues[0]]).toMatchObject([false, { rule: 'syntax', line: 8 }])
})
