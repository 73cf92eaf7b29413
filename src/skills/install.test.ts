import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, folder } from '../../test/harness.ts'
import { repository, skill, withSkills } from '../../test/skills.ts'

const library = {
  'skills/ops/deploy/SKILL.md': skill('deploy', 'Deploy it'),
  'skills/ops/deploy/scripts/run.sh': 'exit 1',
  'skills/ops/backup/SKILL.md': skill('backup', 'Back it up'),
  'skills/docs/readme/SKILL.md': skill('readme', 'Write it'),
  '.claude/skills/readme/SKILL.md': skill('readme', 'A copy for one host'),
}

test.each([
  ['a library', '', undefined, ['readme', 'backup', 'deploy']],
  ['a category by its path', '/skills/ops', undefined, ['backup', 'deploy']],
  ['a category by its name', '', ['ops'], ['backup', 'deploy']],
  ['one skill by its path', '/skills/ops/deploy', undefined, ['deploy']],
  ['one skill by its name', '', ['docs/readme', 'backup'], ['readme', 'backup']],
])('%s installs from git and can be used at once', async (_, path, only, added) => {
  const { invoke } = withSkills({})
  await invoke('skill_list')
  expect(await invoke('skill_add', { source: repository(library).url + path, only })).toMatchObject({
    added,
    problems: [],
  })
  const { skills } = await invoke('skill_list')
  expect(skills.map(({ name }) => name)).toEqual(added.toSorted())
  expect(skills.map(({ description }) => description)).not.toContain('A copy for one host')
})

test('an edited skill is replaced only with force, and removed on request', async () => {
  const { invoke } = withSkills({})
  const source = folder(library)
  const { folder: target } = await invoke('skill_add', { source })
  writeFileSync(join(target, 'deploy/scripts/run.sh'), 'mine')
  expect(await invoke('skill_add', { source })).toMatchObject({
    unchanged: ['readme', 'backup'],
    problems: [{ message: expect.stringContaining('--force') }],
  })
  expect(readFileSync(join(target, 'deploy/scripts/run.sh'), 'utf8')).toBe('mine')
  expect((await invoke('skill_add', { source, force: true })).added).toEqual(['deploy'])
  expect(readFileSync(join(target, 'deploy/scripts/run.sh'), 'utf8')).toBe('exit 1')
  await invoke('skill_remove', { name: 'deploy' })
  await expect(invoke('skill_remove', { name: '..' })).rejects.toThrow('There is no skill')
  expect(readdirSync(target)).toEqual(['backup', 'readme'])
})

test('nothing outside the source is copied, and nothing is written outside the target', async () => {
  const { invoke } = withSkills({})
  const outside = folder({ key: 'private', 'mine/SKILL.md': skill('mine', 'Private') })
  const source = folder({ 'a/SKILL.md': skill('../../escape', 'x'), 'a/.env': 'KEY=1', 'broken/SKILL.md': '' })
  symlinkSync(join(outside, 'key'), join(source, 'a/key'))
  symlinkSync(join(outside, 'mine'), join(source, 'linked'))
  const result = await invoke('skill_add', { source })
  expect(readdirSync(result.folder, { recursive: true })).toEqual(['escape', join('escape', 'SKILL.md')])
  expect(result.problems).toHaveLength(2)
  expect((await invoke('skill_add', { source, only: ['typo'] })).problems[0].message).toContain(
    'no skill or category typo',
  )
  await expect(invoke('skill_add', { source }, { kind: 'agent' })).rejects.toThrow('A person must approve')
})

test('a new skill is valid, is found in its project, and is never overwritten', async () => {
  const options = { cwd: folder(), env: { FLOWJIG_CACHE: folder() } }
  const description = 'Feed the zebras: use when they are "hungry"'
  expect((await cli(['skill', 'new', 'zebra-care', '--description', description], options)).status).toBe(0)
  expect(existsSync(join(options.cwd, '.agents/skills/zebra-care/SKILL.md'))).toBe(true)
  const { json } = await cli(['skill', 'validate', '--name', 'zebra-care', '--json'], options)
  expect(json).toMatchObject({ valid: true, problems: [{ message: expect.stringContaining('TODO') }] })
  expect((await cli(['skill', 'search', 'hungry', 'zebras'], options)).stdout).toMatch(/^zebra-care/)
  expect((await cli(['skill', 'new', 'zebra-care'], options)).stderr).toContain('already exists')
  expect((await cli(['skill', 'new', '../up'], options)).status).toBe(2)
})
