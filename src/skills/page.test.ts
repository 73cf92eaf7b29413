import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { skill, withSkills } from '../../test/skills.ts'
import { skillGet } from './operations.ts'

test.each([
  ['prose', readFileSync(new URL('../../skills/engineering/sql-tuning/SKILL.md', import.meta.url), 'utf8').repeat(3)],
  ['code', readFileSync(new URL('./parse.ts', import.meta.url), 'utf8')],
  ['Chinese', '系统地排查程序错误，找到根本原因。'.repeat(150)],
  ['one line of emoji', '🦩🪼a'.repeat(600)],
])('%s comes in pages that keep to the budget and add up to the whole', async (_, text) => {
  const { invoke } = withSkills({ 'x/SKILL.md': skill('x', 'y'), 'x/long.md': text })
  const pages = [await invoke('skill_get', { name: 'x', file: 'long.md', maxTokens: 300 })]
  expect(skillGet.text(pages[0])).toContain(`offset ${pages[0].nextOffset}`)
  for (let offset = pages[0].nextOffset; offset; offset = pages.at(-1).nextOffset) {
    pages.push(await invoke('skill_get', { name: 'x', file: 'long.md', maxTokens: 300, offset }))
  }
  expect(pages.map(({ content }) => content).join('')).toBe(text)
  expect(Math.max(...pages.map((page) => countTokens(skillGet.text(page))))).toBeLessThanOrEqual(300)
})

test("a skill's own files are named and read, and nothing else is", async () => {
  const { invoke, root } = withSkills({
    'x/SKILL.md': skill('x', 'y'),
    'x/references/a.md': 'Reference',
    'x/logo.png': Buffer.from([0x89, 0, 1]),
    'x/.env': 'KEY=1',
    'x-private/secret.txt': 'secret',
  })
  symlinkSync(join(root, 'x-private'), join(root, 'x/out'))
  symlinkSync(join(root, 'x/.env'), join(root, 'x/env.md'))
  const get = (file, caller = {}) => invoke('skill_get', { name: 'any/X', file }, caller)
  expect(await get(undefined)).toMatchObject({ content: 'Steps of x.\n', files: ['logo.png', 'references/a.md'] })
  expect((await get(undefined, { remote: true })).folder).toBeUndefined()
  expect((await get('references\\a.md')).content).toBe('Reference')
  await expect(get('logo.png')).rejects.toThrow('skill://x/logo.png')
  const outside = [
    '../x-private/secret.txt',
    join(root, 'x-private/secret.txt'),
    'out/secret.txt',
    '.env',
    'env.md',
    'a\0',
  ]
  for (const file of outside) await expect(get(file)).rejects.toThrow('Only files inside its folder')
})

test('an unknown name gets the nearest', async () => {
  const { invoke } = withSkills({ 'debugging/SKILL.md': skill('debugging', 'Find causes') })
  await expect(invoke('skill_get', { name: 'debug' })).rejects.toThrow('The nearest: debugging.')
})
