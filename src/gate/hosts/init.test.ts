import { lstatSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import fc from 'fast-check'
import { parse as parseJson } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { expect, onTestFinished, test } from 'vitest'
import { app, cli, folder } from '../../../test/harness.ts'
import { version } from '../../platform/package.ts'
import { insert, remove, valueAt } from './jsonc.ts'

function initIn(files = {}, options = {}) {
  const project = realpathSync(folder(files))
  const { invoke } = app(options)
  const read = (file) => readFileSync(join(project, file), 'utf8')
  const all = () => {
    const found = readdirSync(project, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    const names = found.map(({ parentPath, name }) => relative(project, join(parentPath, name)))
    return Object.fromEntries(names.map((name) => [name, read(name)]))
  }
  return { project, read, all, init: (client, more) => invoke('init', { client: [client], project, ...more }) }
}

const own = {
  'CLAUDE.md': '\uFEFF# Ours\r\n\r\nUse $& tabs.',
  'AGENTS.md': '# 规则\n',
  'GEMINI.md': 'One\r\ntwo\n\n\n',
  '.mcp.json': '{"mcpServers":{"db":{"command":"db"}}}',
  '.claude/settings.json':
    '{\r\n\t// Ours\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }], /* last */\r\n\t},\r\n}\r\n',
  '.codex/config.toml': '# Ours\r\nmodel = "x"\r\n[mcp_servers.db]\r\ncommand = "db" # local',
  '.codex/hooks.json': '{}\n',
  '.gemini/settings.json': '{ // Ours\n    "mcpServers": {},\n    "n": 1.50\n}',
  '.cursor/hooks.json':
    '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      { "command": "./done" }\n    ]\n  }\n}\n',
  'opencode.jsonc': '{\n  // Ours\n  "theme": "x"\n}\n',
}

test.each([
  ['an empty project', {}],
  ['files as people save them', own],
  ['only CLAUDE.md', { 'CLAUDE.md': 'Ours\n' }],
])('in %s, init is idempotent and --remove gives every byte back', async (_, files) => {
  const { init, all, project } = initIn(files)
  const planned = await init('all', { dryRun: true })
  expect(all()).toEqual(files)
  expect((await init('all')).files).toEqual(planned.files)
  expect((await init('all')).files).toEqual([])
  await init('all', { remove: true })
  expect(all()).toEqual(files)
  expect(readdirSync(project).sort()).toEqual([...new Set(Object.keys(files).map((name) => name.split('/')[0]))].sort())
})

test('what init adds takes on the file’s line ends and stands beside the user’s own', async () => {
  const { init, read } = initIn(own)
  await init('all')
  for (const file of ['CLAUDE.md', '.claude/settings.json', '.codex/config.toml'])
    expect(read(file)).not.toMatch(/[^\r]\n/)
  expect(parseJson(read('.claude/settings.json')).hooks.Stop).toHaveLength(2)
  expect(Object.keys(parseToml(read('.codex/config.toml')).mcp_servers)).toEqual(['db', 'flowjig'])
})

test('edits around the block survive another init, byte for byte', async () => {
  const { init, read, project } = initIn()
  await init('gemini')
  const block = read('GEMINI.md')
  writeFileSync(join(project, 'GEMINI.md'), `Above  \n\n${block.replace('gate_plan', 'old_name')}Below\t`)
  await init('gemini')
  expect(read('GEMINI.md')).toBe(`Above  \n\n${block}Below\t`)
  await init('gemini', { remove: true })
  expect(read('GEMINI.md')).toBe('Above  \nBelow\t')
})

test.each([
  ['claude', { 'AGENTS.md': 'Ours' }, 'CLAUDE.md', /^@AGENTS\.md$/m],
  ['claude', { '.claude/CLAUDE.md': 'Ours' }, '.claude/CLAUDE.md', /gate_start/],
  ['opencode', { 'CLAUDE.md': 'Ours' }, 'CLAUDE.md', /gate_start/],
  ['codex', { 'CLAUDE.md': 'Ours' }, 'AGENTS.md', /rules are in CLAUDE\.md/],
  ['codex', { 'AGENTS.override.md': 'Ours', 'AGENTS.md': 'Hidden' }, 'AGENTS.override.md', /gate_start/],
  [
    'gemini',
    { '.gemini/settings.json': '{"context":{"fileName":["A.md","B.md"]}}', 'B.md': 'Ours' },
    'B.md',
    /gate_start/,
  ],
])('for %s with %o, the rules go to %s and hide nothing', async (host, files, file, content) => {
  const { init, read } = initIn(files)
  expect((await init(host)).files.map((each) => each.file).filter((name) => name.endsWith('.md'))).toEqual([file])
  expect(read(file)).toMatch(content)
})

test('a linked instruction file stays a link and gets one block, which stays while any host reads it', async () => {
  const { init, read, project } = initIn({ 'AGENTS.md': 'Ours\n' })
  symlinkSync('AGENTS.md', join(project, 'CLAUDE.md'))
  await init('all')
  await init('codex', { remove: true })
  expect(read('AGENTS.md').match(/flowjig:start/g)).toHaveLength(1)
  expect(lstatSync(join(project, 'CLAUDE.md')).isSymbolicLink()).toBe(true)
})

test('a server entry that the user wrote, or added to, is kept', async () => {
  const theirs = {
    '.mcp.json': '{"mcpServers":{"flowjig":{"command":"npx","args":["flowjig","mcp"]}}}',
    '.codex/config.toml': '[mcp_servers.flowjig]\ncommand = "flowjig"\n',
  }
  const moved = { command: 'node', args: ['/old/dist/cli.js', 'mcp', '--read-only'], env: { N8N_BASE_URL: 'x' } }
  const { init, all, read } = initIn({
    ...theirs,
    '.cursor/mcp.json': JSON.stringify({ mcpServers: { flowjig: moved } }),
  })
  await init('all')
  expect(JSON.parse(read('.cursor/mcp.json')).mcpServers.flowjig).toMatchObject({
    args: [expect.not.stringContaining('/old/'), 'mcp', '--read-only'],
    env: moved.env,
  })
  await init('all', { remove: true })
  expect(all()).toMatchObject(theirs)
})

test.each([
  [{ '.cursor/mcp.json': '{\n"a": }' }, /\.cursor\/mcp\.json.*line 2/],
  [{ '.gemini/settings.json': '{"hooks":[]}' }, /hooks is not an object/],
  [{ '.codex/config.toml': 'mcp_servers = {}' }, /config\.toml/],
  [{ 'AGENTS.md': '<!-- flowjig:start -->\nOurs' }, /AGENTS\.md.*flowjig:end/],
])('%o stops init with nothing changed', async (files, cause) => {
  const { init, all } = initIn(files)
  await expect(init('all')).rejects.toThrow(cause)
  expect(all()).toEqual(files)
})

test('init does not follow a link out of the project', async () => {
  const { init, project } = initIn()
  symlinkSync(join(folder({ profile: '' }), 'profile'), join(project, 'CLAUDE.md'))
  await expect(init('claude')).rejects.toThrow('outside the project')
})

test('the launch command starts the server, also in a package named flowjig', async () => {
  const project = folder({ 'package.json': '{"name":"flowjig","bin":{"flowjig":"missing.js"}}' })
  expect((await cli(['init', '--client', 'claude'], { cwd: project })).stdout).toContain('created .mcp.json')
  const { flowjig } = JSON.parse(readFileSync(join(project, '.mcp.json'), 'utf8')).mcpServers
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ ...flowjig, cwd: project }))
  onTestFinished(() => client.close())
  expect(client.getInstructions()).toContain('gate_start')
  expect((await cli(['init'], { cwd: project })).status).toBe(2)
})

test('the Claude Code plugin hooks the same events as init', async () => {
  const { init, read } = initIn()
  await init('claude')
  const plugin = JSON.parse(
    readFileSync(new URL('../../../plugin/.claude-plugin/plugin.json', import.meta.url), 'utf8'),
  )
  const asPlugin = (key, value) => (key === 'command' ? 'flowjig-hook claude' : value)
  expect(plugin).toMatchObject({ version, hooks: JSON.parse(read('.claude/settings.json'), asPlugin).hooks })
})

test('taking a value out of any JSON undoes putting it in', () => {
  const layout = fc.tuple(fc.constantFrom(0, 2, '\t'), fc.constantFrom('\n', '\r\n', ' // note\n'))
  const document = fc.record(
    { a: fc.dictionary(fc.constantFrom('x', 'y'), fc.jsonValue({ maxDepth: 2 })) },
    { requiredKeys: [] },
  )
  const path = fc.constantFrom(['new'], ['a', 'new'], ['a', 'list', 0], ['b', 'c', 'd'])
  fc.assert(
    fc.property(document, layout, path, (value, [indent, lineEnd], at) => {
      const text = JSON.stringify(value, null, indent).replaceAll('\n', lineEnd)
      const added = insert(text, at, { ours: [1] })
      expect(valueAt(added, at)).toEqual({ ours: [1] })
      expect(remove(added, at)).toBe(text)
    }),
  )
})
