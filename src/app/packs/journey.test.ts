import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, folder } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { repository, saying, skill } from '../../../test/packs.ts'
import { filesystemServer, homeWith } from '../../../test/upstreams.ts'

const n8n = await realN8n()

const userOf =
  (home, cwd, env = {}) =>
  async (...args) => {
    const result = await cli(args, { cwd, env: { FLOWJIG_HOME: home, ...env } })
    expect(result.status, result.stdout + result.stderr).toBe(0)
    return result
  }

test('one person makes a pack; another finds, reads, installs and uses it', { timeout: 240_000 }, async () => {
  const key = 'correct-horse-battery-9'
  const hook = n8n.hook()
  const desk = folder({
    'hello.yaml': n8n.draft({ Hook: hook, Answer: { set: { assignments: { greeting: 'Hello from a pack' } } } }),
  })
  const note = {
    inputs: { path: { type: 'string' } },
    steps: [
      { id: 'word', macro: 'word' },
      { id: 'write', tool: 'files__write_file', args: { path: '$inputs.path', content: '@word.outputs.word' } },
    ],
  }
  const makersHome = folder({
    'config.json': JSON.stringify({ mcpServers: { files: { ...filesystemServer(desk), env: { FILES_TOKEN: key } } } }),
    'macros/note.yaml': JSON.stringify(note),
    'macros/word.yaml': saying('marmalade'),
    'macros/private.yaml': saying('mine'),
    'skills/jars/SKILL.md': skill('jars'),
    'skills/jars/.env': `FILES_TOKEN=${key}`,
  })
  const parts = ['--macro', 'note', '--draft', 'hello.yaml', '--skill', 'jars']
  await userOf(makersHome, desk)('pack', 'make', 'office', '--description', 'Chores', '--version', '1.10', ...parts)
  const { url, git, first } = repository({}, join(desk, 'office'))
  expect(git('ls-files').split('\n')).toEqual([
    'drafts/hello.yaml',
    'flowjig-pack.yaml',
    'macros/note.yaml',
    'macros/word.yaml',
    'skills/jars/SKILL.md',
  ])
  expect(git('show', 'HEAD')).not.toContain(key)

  const work = folder({
    'packs.json': JSON.stringify({ packs: [{ name: 'office', description: 'Chores', source: url }] }),
  })
  const home = homeWith({ files: filesystemServer(work) }, { packLists: [join(work, 'packs.json')] })
  const user = userOf(home, work, n8n.env)
  expect((await user('pack', 'search', 'chore')).stdout).toContain(url)

  const shown = await cli(['pack', 'install', 'office'], { env: { FLOWJIG_HOME: home } })
  expect(shown.status).toBe(1)
  expect(shown.stdout).toContain(`Pack office 1.10: Chores\nFrom ${url} at ${first.slice(0, 12)}`)
  expect(shown.stdout).toContain('Needs upstreams:\n  files (set up here)')
  expect(shown.stdout).toContain('Needs credentials:\n  FILES_TOKEN, for an upstream (files)')
  expect(shown.stdout).toContain('Can write:\n  files__write_file, effect not known (macro note)')
  expect(existsSync(join(home, 'packs'))).toBe(false)
  await user('pack', 'install', 'office', '--digest', /--digest (\w+)/.exec(shown.stdout)[1])

  await user('macro', 'run', 'note', '--input', JSON.stringify({ path: join(work, 'note.txt') }))
  expect(readFileSync(join(work, 'note.txt'), 'utf8')).toBe('marmalade')
  expect((await user('skill', 'search', 'marmalade inventory', '--json')).json.skills[0].name).toBe('jars')
  await user('pack', 'deploy', 'office', 'hello', '--activate')
  const answer = await fetch(`${n8n.env.N8N_BASE_URL}/webhook/${hook.webhook.path}`, { method: 'POST' })
  expect(await answer.json()).toMatchObject({ greeting: 'Hello from a pack' })

  // The upstream has run by now, so its own word on the tool is known.
  expect((await user('pack', 'show', url)).stdout).toContain('files__write_file, may overwrite or delete')
  await user('pack', 'remove', 'office')
  expect(readdirSync(join(home, 'packs'))).toEqual([])
  expect((await user('macro', 'list', '--json')).json.total).toBe(0)
  expect((await user('skill', 'search', 'marmalade inventory')).stdout).not.toContain('jars')
})
