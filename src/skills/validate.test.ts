import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, folder } from '../../test/harness.ts'
import { skill, withSkills } from '../../test/skills.ts'

test.each([
  ['error', 'link to gone.md is broken', skill('x', 'y', { body: 'See [it](gone.md#top).' })],
  ['error', 'link to gone.md is broken', skill('x', 'y', { body: '[it]: gone.md' })],
  ['warning', 'leaves', skill('x', 'y', { body: '[it](../other/SKILL.md)' })],
  ['warning', '500 lines', skill('x', 'y', { body: 'line\n'.repeat(501) })],
  ['warning', 'byte order mark', `\ufeff${skill('x', 'y')}`],
  ['warning', 'metadata', skill('x', 'y', { more: 'metadata:\n  version: 1\n' })],
  ['error', 'compatibility', skill('x', 'y', { more: `compatibility: ${'z'.repeat(501)}\n` })],
  ['error', 'over 1024', skill('x', 'y'.repeat(1025))],
  ['error', 'differs from its folder', skill('other', 'y')],
  ['error', 'not valid YAML', skill('x', 'Use when: asked')],
])('%s: %s', async (severity, message, text) => {
  const { invoke, root } = withSkills({ 'x/SKILL.md': text })
  expect(await invoke('skill_validate', { path: join(root, 'x/SKILL.md') })).toMatchObject({
    valid: severity === 'warning',
    problems: [{ severity, message: expect.stringContaining(message) }],
  })
})

test('good links, addresses and links inside code draw nothing', async () => {
  const body = '[a](my%20notes.md "t") [b](https://example.com) [c](#top) `[d](no.md)`\n```\n[e](no.md)\n```'
  const { invoke } = withSkills({ 'x/SKILL.md': skill('x', 'y', { body }), 'x/my notes.md': '' })
  expect(await invoke('skill_validate')).toEqual({ valid: true, checked: 1, problems: [] })
})

test('errors give exit status 1, and a remote caller names no path', async () => {
  const path = folder({ 'x/SKILL.md': '' })
  expect((await cli(['skill', 'validate', path])).status).toBe(1)
  await expect(withSkills({}).invoke('skill_validate', { path }, { remote: true })).rejects.toThrow('remote caller')
})
