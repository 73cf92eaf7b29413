import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { gated } from '../../test/gate.ts'
import { cli, folder } from '../../test/harness.ts'
import { everythingServer, homeWith } from '../../test/upstreams.ts'

async function doctor(project, env) {
  const { status, json } = await cli(['doctor', '--json'], {
    cwd: project,
    env: { FLOWJIG_SKILL_SOURCES: 'bundled', ...env },
  })
  return { status, ...Object.fromEntries(json.findings.map((finding) => [finding.check, finding])) }
}

const faulty = (message, mend) => ({
  status: 'fault',
  message: expect.stringMatching(message),
  mend: expect.stringContaining(mend),
})

test('it finds what has happened to the hosts’ files, and init mends that', async () => {
  const { project, env, write, invoke } = gated()
  expect(await doctor(project, env)).toMatchObject({ status: 0, hosts: { status: 'note' }, n8n: { status: 'note' } })
  await invoke('init', { client: ['all'], project })
  rmSync(join(project, '.claude/settings.json'))
  write(
    '.codex/hooks.json',
    readFileSync(join(project, '.codex/hooks.json'), 'utf8').replaceAll('/dist/', '/moved/dist/'),
  )
  expect(await doctor(project, env)).toMatchObject({
    status: 1,
    claude: faulty(/hooks are missing in .claude/, 'flowjig init --client claude'),
    codex: faulty(/hooks are out of date/, 'flowjig init --client codex'),
    gemini: { status: 'ok' },
    hook: { status: 'ok' },
  })
  await invoke('init', { client: ['all'], project })
  expect((await doctor(project, env)).status).toBe(0)
  write('.claude/settings.local.json', '{ "disableAllHooks": true }')
  expect((await doctor(project, env)).claude.message).toContain('disableAllHooks')
})

test('it names a refused n8n key and an upstream that does not start', async () => {
  const n8n = createServer((_, response) => response.writeHead(401).end('{"message":"unauthorized"}')).listen(
    0,
    '127.0.0.1',
  )
  await once(n8n, 'listening')
  onTestFinished(() => void n8n.close())
  const env = {
    FLOWJIG_HOME: homeWith({ good: everythingServer(), bad: { command: process.execPath, args: ['missing.js'] } }),
    N8N_BASE_URL: `http://127.0.0.1:${n8n.address().port}`,
    N8N_API_KEY: 'wrong',
  }
  expect(await doctor(folder(), env)).toMatchObject({
    status: 1,
    n8n: faulty(/key/, 'N8N_API_KEY'),
    'upstream good': { status: 'ok' },
    'upstream bad': faulty(/missing\.js/, 'flowjig upstream remove bad'),
  })
})

test('it still answers when the storage and the configuration are broken', async () => {
  const home = folder({ 'config.json': '{' })
  writeFileSync(join(home, 'flowjig.db'), 'This is no database. '.repeat(100))
  expect(await doctor(folder(), { FLOWJIG_HOME: home })).toMatchObject({
    config: faulty(/config\.json/, 'Correct'),
    storage: faulty(/flowjig\.db is damaged/, 'flowjig.db'),
    hook: { status: 'ok' },
  })
})
