import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { app, cli, folder } from '../../test/harness.ts'
import { skill, withSkills } from '../../test/skills.ts'

const names = ({ skills }) => skills.map(({ name }) => name)

test('a broken skill gives a diagnostic and hides no other', async () => {
  const { invoke, root } = withSkills({
    'SKILL.md': skill('top', 'At the top of the library'),
    'tools/good/SKILL.md': `\ufeff${skill('good', 'Fine')}`,
    'tools/good/examples/inner/SKILL.md': skill('inner', 'Part of good'),
    'tools/good/nested/SKILL.md': skill('nested', 'A skill of its own'),
    'lower/skill.md': skill('lower', 'Fine too'),
    'empty/SKILL.md': '',
    'binary/SKILL.md': Buffer.from([0xff, 0xfe, 0xfd]),
    'huge/SKILL.md': skill('huge', 'x', { body: 'x'.repeat(2 ** 20) }),
    'node_modules/dep/SKILL.md': skill('dep', 'Not ours'),
    'leak/notes': '',
  })
  symlinkSync(join(folder({ key: 'private text' }), 'key'), join(root, 'leak/SKILL.md'))
  symlinkSync(join(root, 'gone'), join(root, 'dangling'))
  symlinkSync(root, join(root, 'tools/loop'))
  symlinkSync(join(root, 'tools/good'), join(root, 'z-copy'))
  const list = await invoke('skill_list')
  expect(names(list)).toEqual(['top', 'lower', 'good', 'nested'])
  expect(list.skills[2]).toEqual({ name: 'good', description: 'Fine', category: 'tools', source: 'user' })
  expect(list.problems.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual(
    ['ENOENT', 'not a SKILL.md', 'not UTF-8', 'no description', 'over 1 MiB'].map((part) =>
      expect.stringContaining(part),
    ),
  )
})

test("the hosts' places load, from a subfolder up to the repository, and the project's skill wins", async () => {
  const hosts = ['.agents', '.claude', '.codex', '.cursor', '.gemini', '.opencode']
  const each = (prefix, places) =>
    Object.fromEntries(places.map((place, at) => [`${place}/skills/${prefix}${at}/SKILL.md`, skill(prefix + at, 'x')]))
  const home = folder({
    ...each('u', [...hosts, '.config/opencode']),
    '.claude/skills/tdd/SKILL.md': skill('tdd', 'Mine'),
  })
  const project = folder({
    ...each('p', hosts),
    '.git/HEAD': '',
    'src/a': '',
    '.claude/skills/tdd/SKILL.md': skill('tdd', 'Ours'),
  })
  const env = { HOME: home, USERPROFILE: home, FLOWJIG_CACHE: folder(), FLOWJIG_SKILL_SOURCES: '' }
  const { json } = await cli(['skill', 'list', '--json'], { cwd: join(project, 'src'), env })
  expect(names(json).filter((name) => /^[pu]\d$/.test(name))).toHaveLength(13)
  expect(names(json)).toContain('debugging')
  expect(json.skills.filter(({ name }) => name === 'tdd')).toMatchObject([{ description: 'Ours', source: 'project' }])
  expect(json.problems.map(({ message }) => message)).toEqual(Array(2).fill(expect.stringContaining('also called tdd')))
})

test('edits, additions and removals show up, in this process and through the cache', async () => {
  const { invoke, root, settings } = withSkills({
    'a/x/SKILL.md': skill('x', 'About zebras'),
    'b/x/SKILL.md': skill('x', 'About walruses'),
  })
  const found = async (query, call = invoke) => names(await call('skill_search', { query }))
  expect(await found('walrus')).toEqual([])
  rmSync(join(root, 'a'), { recursive: true })
  await vi.waitFor(async () => expect(await found('walrus')).toEqual(['x']), 15_000)
  expect(await found('zebra')).toEqual([])

  writeFileSync(join(root, 'b/x/requests.txt'), 'count the tusks\r\n')
  expect(await found('tusks', app(settings).invoke)).toEqual(['x'])
  mkdirSync(join(root, 'y'))
  writeFileSync(join(root, 'y/SKILL.md'), skill('y', 'New'))
  expect((await invoke('skill_get', { name: 'y' })).content).toContain('Steps of y')

  const cache = join(settings.cache, 'skills')
  for (const file of readdirSync(cache)) writeFileSync(join(cache, file), 'damaged')
  expect(await found('walrus', app(settings).invoke)).toEqual(['x'])
})

test("another workspace sees none of this machine's skills, and a missing folder is reported", async () => {
  const { invoke } = withSkills({ 'x/SKILL.md': skill('x', 'Private') })
  expect(names(await invoke('skill_list', {}, { workspace: 'team' }))).not.toContain('x')
  const { problems } = await withSkills({}, { skillDirs: [join(folder(), 'typo')] }).invoke('skill_list')
  expect(problems).toMatchObject([{ path: expect.stringContaining('typo'), severity: 'error' }])
})
