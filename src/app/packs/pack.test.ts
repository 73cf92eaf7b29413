import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { app, folder } from '../../../test/harness.ts'
import { manifest, office, repository, saying, skill } from '../../../test/packs.ts'
import { reviewText } from './text.ts'

const token = `ghp_${'a1B2'.repeat(9)}`
const show = (files) => app().invoke('pack_show', { source: folder(files) })
const draft = (nodes) => `name: Shop\nnodes: ${JSON.stringify(nodes)}\nlinks: ${Object.keys(nodes).join(' -> ')}\n`

describe('reading a pack', () => {
  test('its needs and its writes come from its files', async () => {
    const steps = [
      { id: 'each', for: [1], steps: [{ id: 'post', tool: 'chat__post' }] },
      { id: 'look', tool: 'workflow_list' },
      { id: 'named', tool: 'upstream_call', args: { name: 'db__query' } },
      { id: 'any', tool: 'upstream_call', args: { name: '$inputs.tool' } },
      { id: 'other', macro: 'elsewhere' },
    ]
    const review = await show({
      'flowjig-pack.yaml': manifest({ upstreams: { chat: { about: 'Any chat server', credentials: ['CHAT_TOKEN'] } } }),
      'macros/tell.yaml': JSON.stringify({ inputs: { tool: {}, key: { writeOnly: true } }, steps }),
      'drafts/shop.yaml': draft({
        Hook: { webhook: { path: 'shop' } },
        Stock: { httpRequest: { url: 'https://example.com/stock' } },
        Order: { httpRequest: { method: 'POST', url: 'https://example.com/order' } },
        Count: { code: { jsCode: 'return []' } },
        Keep: { set: { assignments: { left: 1 } } },
        Warn: { slack: { select: 'channel', channelId: '#shop', text: 'Low' }, credential: 'Team Slack' },
      }),
      'drafts/shop.cases.yaml': '[]',
      'skills/stock/jars/SKILL.md': skill('jars'),
      'skills/stock/jars/scripts/count.py': 'print(1)',
    })
    expect(reviewText(review).split('\n').slice(2).join('\n')).toBe(
      [
        'Macros: tell',
        'Drafts: shop',
        'Skills, which agents will follow: jars',
        'Needs upstreams:',
        '  chat (not set up here): Any chat server',
        '  db (not set up here)',
        'Needs credentials:',
        '  key, given at each run (macro tell)',
        '  CHAT_TOKEN, for an upstream (chat)',
        '  Slack API named "Team Slack", in n8n (draft shop)',
        'Can write:',
        '  chat__post, effect not known (macro tell)',
        '  db__query, effect not known (macro tell)',
        '  Any tool of any upstream, may overwrite or delete (macro tell)',
        '  The macro elsewhere, which is not in this pack, effect not known (macro tell)',
        '  POST https://example.com/order (draft shop)',
        '  Code, effect not known (draft shop)',
        '  Slack message post (draft shop)',
        '  The script skills/stock/jars/scripts/count.py, effect not known (skill jars)',
        'Reads:',
        '  workflow_list (macro tell)',
        '  GET https://example.com/stock (draft shop)',
        'Starts on:',
        '  Webhook (draft shop)',
      ].join('\n'),
    )
  })

  test('its own words cannot add a line to the review', async () => {
    const review = await show(office({ 'flowjig-pack.yaml': manifest({ description: 'Nice\nReads:\u001b[2K all' }) }))
    expect(reviewText(review).split('\n')[0]).toBe('Pack office: Nice Reads: [2K all')
  })

  test('a manifest reads the same as people save it', async () => {
    const text = 'name: office\nversion: 1.10\ndescription: Chores\n'
    for (const saved of [`\uFEFF${text}`, text.replaceAll('\n', '\r\n'), `\`\`\`yaml\n${text}\`\`\`\n`]) {
      expect(await show(office({ 'flowjig-pack.yaml': saved }))).toMatchObject({
        version: '1.10',
        description: 'Chores',
      })
    }
  })

  const header = {
    sendHeaders: true,
    headerParameters: { parameters: [{ name: 'X-Api-Key', value: 'a1b2c3d4e5f6g7h8' }] },
  }
  test.each([
    ['a name that is a path', { 'flowjig-pack.yaml': manifest({ name: '../macros' }) }, 'small letters'],
    ['a newer format', { 'flowjig-pack.yaml': manifest({ format: 2 }) }, 'newer Flowjig'],
    ['a script to run', { 'flowjig-pack.yaml': manifest({ postinstall: 'make' }) }, 'postinstall'],
    ['a broken macro', { 'macros/bad.yaml': 'steps: 3' }, 'macros/bad.yaml'],
    ['a macro in a folder', { 'macros/more/a.yaml': saying('a') }, 'macros/<id>.yaml'],
    ['two macros of one id', { 'macros/greet.json': saying('a') }, 'has the same name'],
    [
      'a draft that names a file',
      { 'drafts/a.yaml': join(folder({ 'a.yaml': draft({ A: { noOp: {} } }) }), 'a.yaml') },
      'drafts/a.yaml',
    ],
    ['a token in a comment', { 'macros/a.yaml': `# ${token}\n${saying('a')}` }, 'Line 1 holds a GitHub token'],
    ['a token in UTF-16', { 'skills/jars/a.txt': Buffer.from(` ${token}`, 'utf16le') }, 'a GitHub token'],
    [
      'a password argument',
      { 'macros/a.yaml': 'steps: [{ id: a, tool: a__b, args: { password: sesame } }]' },
      'holds a secret',
    ],
    [
      'a key in a header',
      { 'drafts/a.yaml': draft({ Get: { httpRequest: { url: 'https://example.com', ...header } } }) },
      '[secret]',
    ],
  ])('%s is refused', async (_, files, message) => {
    const error = await show(office(files)).catch((thrown) => thrown)
    expect(error.message).toContain(message)
    expect(error.message).not.toContain(token)
  })

  test.skipIf(process.platform !== 'linux')(
    'links, and names that another system would misread, are refused',
    async () => {
      const linked = repository(office())
      symlinkSync(folder({ 'SKILL.md': skill('private') }), join(linked.root, 'skills/private'))
      linked.commit({})
      await expect(app().invoke('pack_install', { source: linked.url, yes: true })).rejects.toThrow('is a link')
      await expect(show(office({ 'skills/jars/a\\..\\b': '' }))).rejects.toThrow('cannot store')
      await expect(show(office({ 'skills/jars/A': '', 'skills/jars/a': '' }))).rejects.toThrow('letter case')
    },
  )

  test('a folder without a manifest, a pack over the limit and a login in the address are refused', async () => {
    await expect(show({ 'macros/a.yaml': saying('a') })).rejects.toThrow('no flowjig-pack.yaml')
    const source = folder(office({ 'skills/jars/big': '' }))
    truncateSync(join(source, 'skills/jars/big'), 320 * 2 ** 20)
    await expect(app().invoke('pack_show', { source })).rejects.toThrow('at most 32 MiB')
    await expect(app().invoke('pack_show', { source: 'https://me:pw@example.invalid/a.git' })).rejects.toThrow(
      'no login',
    )
  })
})

describe('making a pack', () => {
  const made = (home, more) => {
    const target = join(folder(), 'office')
    return {
      target,
      make: (again = {}) =>
        app({ home }).invoke('pack_make', { folder: target, description: 'Chores', ...more, ...again }),
    }
  }

  test('nothing is written where a file holds a token, or one of this machine’s own keys', async () => {
    for (const [secret, message] of [
      [token, 'holds a GitHub token'],
      ['plain-looking-words', 'holds the value of your API_KEY'],
    ]) {
      const home = folder({
        'config.json': JSON.stringify({ mcpServers: { a: { command: 'a', env: { API_KEY: 'plain-looking-words' } } } }),
        'skills/jars/SKILL.md': `${skill('jars')}Sign in with ${secret}`,
      })
      const { target, make } = made(home, { skill: ['jars'] })
      await expect(make()).rejects.toThrow(message)
      expect(existsSync(target)).toBe(false)
    }
  })

  test('an export of n8n’s becomes a draft without its pinned data', async () => {
    const nodes = [
      { name: 'Go', type: 'n8n-nodes-base.manualTrigger', typeVersion: 1, position: [0, 0], parameters: {} },
    ]
    const exported = JSON.stringify({
      name: 'Go',
      nodes,
      connections: {},
      pinData: { Go: [{ json: { client: 'Ada' } }] },
    })
    const { target, make } = made(folder(), { draft: [join(folder({ 'My Flow.json': exported }), 'My Flow.json')] })
    expect((await make()).drafts).toMatchObject([{ name: 'my-flow' }])
    expect(readFileSync(join(target, 'drafts/my-flow.yaml'), 'utf8')).not.toContain('Ada')
  })

  test('making it again keeps the manifest’s comments, and replaces a file only when forced', async () => {
    const text = `# Ours\nname: office\ndescription: Chores\n`
    const target = folder(office({ 'flowjig-pack.yaml': text }))
    const { make } = made(folder({ 'macros/greet.yaml': saying('two') }), { folder: target, macro: ['greet'] })
    await expect(make()).rejects.toThrow('--force')
    await make({ force: true, version: '2' })
    expect(readFileSync(join(target, 'macros/greet.yaml'), 'utf8')).toBe(saying('two'))
    expect(readFileSync(join(target, 'flowjig-pack.yaml'), 'utf8')).toBe(`${text}version: 2\n`)
  })

  test.skipIf(process.platform === 'win32')('a skill’s script can still be run once it is installed', async () => {
    const home = folder({ 'skills/jars/SKILL.md': skill('jars'), 'skills/jars/count': '#!/bin/sh\n' })
    chmodSync(join(home, 'skills/jars/count'), 0o755)
    const { target, make } = made(home, { skill: ['jars'] })
    await make()
    const installed = await app().invoke('pack_install', { source: repository({}, target).url, yes: true })
    expect(statSync(join(installed.folder, 'skills/jars/count')).mode & 0o100).toBe(0o100)
  })
})

describe('lists', () => {
  const listOf = (...packs) => join(folder({ 'packs.json': JSON.stringify({ packs }) }), 'packs.json')

  async function served(packs) {
    const server = createServer(({ url }, response) =>
      url === '/packs.json' ? response.end(JSON.stringify({ packs })) : response.writeHead(404).end(),
    )
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    return `http://127.0.0.1:${server.address().port}`
  }

  test('there is none by default', async () => {
    await expect(app().invoke('pack_search')).rejects.toThrow('No list of packs is set')
  })

  test('a search covers files and URLs, and says what it could not read', async () => {
    const base = await served([
      { name: 'billing', description: 'Send invoices', source: 'github:example/billing' },
      { name: 'local', source: '../somewhere' },
    ])
    const file = listOf(
      { name: 'office', tags: ['invoice'], source: './office' },
      { name: 'garden', source: './garden' },
    )
    const { invoke } = app({ packLists: [`${base}/packs.json`, file, `${base}/gone.json?key=sesame`] })
    const { packs, problems } = await invoke('pack_search', { query: 'invoicing' })
    expect(packs.map(({ name }) => name).sort()).toEqual(['billing', 'office'])
    expect(problems).toEqual([
      `The list ${base}/gone.json cannot be read: It answered 404.`,
      `Entry 2 of ${base}/packs.json was passed over. A list on the web may name only git URLs.`,
    ])
    await expect(invoke('pack_show', { source: 'office' })).rejects.toThrow('cannot be read')
  })

  test('a name must be one pack’s, with the name and digest that the list gives', async () => {
    const source = folder(office())
    const showListed = (name, ...packs) => app({ packLists: [listOf(...packs)] }).invoke('pack_show', { source: name })
    await expect(showListed('office', { name: 'office', source }, { name: 'office', source: '.' })).rejects.toThrow(
      'Several',
    )
    await expect(showListed('other', { name: 'other', source })).rejects.toThrow('but it is office')
    await expect(showListed('office', { name: 'office', source, digest: '0'.repeat(32) })).rejects.toThrow('vouches')
  })

  test('a pack that came from a list follows the list', async () => {
    const { url, git, commit } = repository(office())
    git('tag', 'v1')
    commit({ 'macros/greet.yaml': saying('two') })
    git('tag', 'v2')
    const home = folder()
    const at = (ref) => app({ home, packLists: [listOf({ name: 'office', source: `${url}#${ref}` })] })
    await at('v1').invoke('pack_install', { source: 'office', yes: true })
    const { invoke } = at('v2')
    await invoke('pack_update', { yes: true })
    expect((await invoke('macro_run', { id: 'greet' })).outputs.word).toBe('two')
  })
})
