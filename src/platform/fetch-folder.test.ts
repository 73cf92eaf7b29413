import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test, vi } from 'vitest'
import { folder } from '../../test/harness.ts'
import { repository } from '../../test/skills.ts'
import { repositoryOf, withFolder } from './fetch-folder.ts'

test.each([
  ['github:a/b', { url: 'https://github.com/a/b', path: '' }],
  ['github:a/b/skills/design#v2', { url: 'https://github.com/a/b', path: '/skills/design', ref: 'v2' }],
  ['https://github.com/a/b/tree/main/skills', { url: 'https://github.com/a/b', path: '/skills', ref: 'main' }],
  ['https://github.com/a/b/blob/main/x/SKILL.md', { url: 'https://github.com/a/b', path: '/x', ref: 'main' }],
  ['https://gitlab.com/a/b/c/-/tree/dev/x', { url: 'https://gitlab.com/a/b/c', path: '/x', ref: 'dev' }],
  ['git@example.com:a/b.git/x', { url: 'git@example.com:a/b.git', path: '/x' }],
  ['./a/b', undefined],
  ['C:\\skills', undefined],
  ['ext::sh -c id', undefined],
  ['--upload-pack=id', undefined],
])('%s', (source, expected) => {
  expect(repositoryOf(source)).toEqual(expected)
})

test('a branch, a commit and a folder of a repository are fetched, and the copy is removed afterwards', async () => {
  const { url, git } = repository({ 'docs/a.md': 'a' })
  git('branch', 'old')
  const commit = git('rev-parse', 'HEAD').toString().trim()
  git('mv', 'docs/a.md', 'docs/b.md')
  git('commit', '-m', 'Rename')
  const [copy, names] = await withFolder(`${url}/docs#old`, (path) => [path, readdirSync(path)])
  expect(names).toEqual(['a.md'])
  expect(existsSync(copy)).toBe(false)
  expect(await withFolder(`${url}/docs#${commit}`, readdirSync)).toEqual(['a.md'])
})

test("a hook that git would run after a checkout is not run, even from the user's own set-up", async () => {
  const home = folder({ 'hooks/post-checkout': '#!/bin/sh\necho > "$(dirname "$0")/ran"\n' })
  chmodSync(join(home, 'hooks/post-checkout'), 0o755)
  execFileSync('git', ['config', '--file', join(home, 'config'), 'core.hooksPath', join(home, 'hooks')])
  const { url } = repository({ a: 'a' })
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, 'config'))
  await withFolder(url, () => {})
  expect(existsSync(join(home, 'hooks/ran'))).toBe(false)
  execFileSync('git', ['clone', '--quiet', url, join(home, 'plain')])
  expect(existsSync(join(home, 'hooks/ran'))).toBe(true)
  vi.unstubAllEnvs()
})

test('what cannot be fetched is named', async () => {
  const { url } = repository({ a: 'a' })
  const fetching = (source) => withFolder(source, () => {})
  await expect(fetching(`${url}/missing`)).rejects.toThrow('has no folder /missing')
  await expect(fetching(`${url}/..`)).rejects.toThrow('has no folder')
  await expect(fetching(`${url}#nope`)).rejects.toThrow(/Could not clone.*nope/s)
  await expect(fetching(pathToFileURL(folder()).href)).rejects.toThrow('Could not clone')
  await expect(fetching('owner/repo')).rejects.toThrow('github:owner/repository')
})
