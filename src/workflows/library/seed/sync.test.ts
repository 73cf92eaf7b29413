import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { app, cli, folder } from '../../../../test/harness.ts'
import { exported, ferns } from '../../../../test/library.ts'

/** A stand-in for the template service, with the two endpoints as n8n's documentation gives them. */
async function templateService(workflows, trouble = () => undefined) {
  const fetched = []
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
    const reply = (status, body) => response.writeHead(status, { 'retry-after': '0' }).end(JSON.stringify(body))
    if (pathname === '/api/templates/search') {
      const [page, rows] = ['page', 'rows'].map((name) => Number(searchParams.get(name)))
      const listed = workflows.map(({ name }, id) => ({ id, name, description: `All about okapi${id}` }))
      return reply(200, { totalWorkflows: listed.length, workflows: listed.slice((page - 1) * rows, page * rows) })
    }
    const id = Number(/^\/api\/workflows\/templates\/(\d+)$/.exec(pathname)?.[1])
    const status = workflows[id] ? trouble(id) : 404
    if (status) return reply(status, {})
    fetched.push(id)
    const { name, nodes, connections } = workflows[id]
    return reply(200, { id, name, workflow: { nodes, connections } })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}/api/`, fetched }
}

const many = Array.from({ length: 130 }, (_, number) => exported(`Template ${number}`))

const unfit = [
  exported('Program', 'code', { jsCode: 'return []' }),
  exported('Shell', 'executeCommand', { command: 'ls' }),
  exported('Remote', 'ssh', { command: 'ls' }),
  exported('Leaky', 'httpRequest', { url: `https://example.com/?key=sk-ant-${'a1B2'.repeat(8)}` }),
  exported('Broken', 'noSuchNode'),
]
const leftOut = { code: 1, command: 1, ssh: 1, secret: 1, errors: 1 }

test('templates are read page by page up to --max, and a run that broke off goes on where it stopped', async () => {
  let down = true
  const { url, fetched } = await templateService(many, (id) => down && id >= 60 && 503)
  const env = { FLOWJIG_HOME: folder(), FLOWJIG_TEMPLATES_URL: url }
  const first = await cli(['sync-templates', '--max', '120'], { env })
  expect(first).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Read 50 of 120…\n.*status 503.*run the same/),
  })
  down = false
  const { json } = await cli(['sync-templates', '--max', '120', '--json'], { env })
  expect(json).toEqual({ read: 120, added: 60, known: 60, leftOut: {} })
  expect(fetched).toHaveLength(120)
  const [match] = (await cli(['search', 'okapi117', '--json'], { env })).json.matches
  expect(match).toMatchObject({
    name: 'Template 117',
    sourceKind: 'n8n-template',
    origin: `${url}workflows/templates/117`,
  })
}, 60_000)

test('unfit templates are counted by reason, a rate limit is waited out, and removed ones can be read again', async () => {
  let limited = 0
  const { url } = await templateService([...unfit, many[0], many[1]], (id) => (id === 6 ? 404 : limited++ < 2 && 429))
  const { invoke } = app({ templatesUrl: url })
  const counts = { read: 7, added: 1, known: 0, leftOut: { ...leftOut, unavailable: 1 } }
  expect(await invoke('library_sync')).toEqual(counts)
  await invoke('library_remove', { source: 'n8n-template' })
  expect(await invoke('library_sync')).toEqual(counts)
})

test('an address that is no template service is named', async () => {
  const { url } = await templateService([])
  await expect(app({ templatesUrl: `${url}v2` }).invoke('library_sync')).rejects.toThrow('is no template service')
})

test('a folder may hold exports, lists of them and drafts, and a changed file replaces its entry', async () => {
  const from = folder({
    'all.json': `\ufeff${JSON.stringify([...unfit, many[0]])}`,
    'deep/feed-the-cat.JSON': JSON.stringify({ ...many[1], name: undefined }),
    'ferns.yaml': `${ferns().replace('\nlinks', '\n    credential: Their Slack\nlinks')}`.replaceAll('\n', '\r\n'),
    'cut.json': '{"nodes": [{"typeVersion": 1',
    'package.json': '{}',
  })
  const { invoke } = app()
  expect(await invoke('library_sync', { from })).toEqual({
    read: 9,
    added: 3,
    known: 0,
    leftOut: { ...leftOut, unreadable: 1 },
  })
  expect((await invoke('library_export')).lines).not.toContain('Their Slack')
  writeFileSync(join(from, 'ferns.yaml'), ferns({ text: 'And the moss' }))
  expect(await invoke('library_sync', { from })).toMatchObject({ added: 1, known: 2 })
  const { entries } = await invoke('library_list', { source: 'folder' })
  expect(entries.map(({ name }) => name)).toEqual(['Ferns', 'feed the cat', 'Template 0'])
  expect(await invoke('library_sync', { from, max: 2 })).toMatchObject({ read: 2 })
  await expect(invoke('library_sync', { from: join(from, 'nowhere') })).rejects.toThrow('There is no folder')
})
