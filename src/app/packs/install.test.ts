import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test, vi } from 'vitest'
import { app, cli, folder, mcp } from '../../../test/harness.ts'
import { manifest, office, repository, saying, skill } from '../../../test/packs.ts'
import { homeWith } from '../../../test/upstreams.ts'
import { writeFile } from '../../platform/files.ts'

function user(home = folder()) {
  const { invoke } = app({ home })
  return {
    home,
    invoke,
    install: (source, more = {}) => invoke('pack_install', { source, yes: true, ...more }),
    update: async (more = {}) => (await invoke('pack_update', { name: 'office', yes: true, ...more })).packs[0],
    word: async (id = 'greet') => (await invoke('macro_run', { id })).outputs.word,
    installed: async () => (await invoke('pack_list')).packs,
  }
}

describe('updates', () => {
  test('are shown first, with what is new, and then change the whole pack', async () => {
    const { url, commit } = repository(office())
    const { install, update, word, invoke } = user()
    await install(url)
    expect((await update()).status).toBe('current')
    const head = commit({
      'macros/greet.yaml': saying('two'),
      'macros/wipe.yaml': JSON.stringify({ steps: [{ id: 'go', tool: 'workflow_delete', args: { id: 'x' } }] }),
      'skills/jars/SKILL.md': null,
    })
    const { status, changes, review } = await update({ yes: false })
    expect([status, await word()]).toEqual(['shown', 'one'])
    expect(changes).toEqual({
      'macros/greet.yaml': 'changed',
      'macros/wipe.yaml': 'added',
      'skills/jars/SKILL.md': 'removed',
    })
    expect(review.actions).toEqual([
      { what: 'workflow_delete', effect: 'destructive', by: ['macro wipe'], added: true },
    ])
    expect(await update({ yes: false, digest: review.digest })).toMatchObject({
      status: 'updated',
      review: { commit: head },
    })
    expect(await word()).toBe('two')
    await expect(invoke('skill_get', { name: 'jars' })).rejects.toThrow('No skill named jars')
  })

  test('a digest stands for the very content that was shown', async () => {
    const { url, commit } = repository(office())
    const { install, invoke, installed } = user()
    const { digest } = await invoke('pack_show', { source: url })
    commit({ 'macros/greet.yaml': saying('two') })
    await expect(install(url, { digest })).rejects.toThrow(`not ${digest}`)
    expect(await installed()).toEqual([])
  })

  test('a pin holds until it is moved or lifted', async () => {
    const { url, commit, git, first } = repository(office())
    const { install, update, word, invoke, installed } = user()
    await install(url)
    await invoke('pack_pin', { name: 'office' })
    commit({ 'macros/greet.yaml': saying('two') })
    git('tag', 'v2')
    commit({ 'macros/greet.yaml': saying('three') })
    expect([(await update()).status, await word()]).toEqual(['pinned', 'one'])
    await update({ ref: 'v2' })
    expect([await word(), (await installed())[0].pinned]).toEqual(['two', true])
    await update({ ref: first })
    expect(await word()).toBe('one')
    await invoke('pack_unpin', { name: 'office' })
    await update({ ref: 'main' })
    commit({ 'macros/greet.yaml': saying('four') })
    await update()
    expect(await word()).toBe('four')
  })

  test('of all packs go on past one that fails', async () => {
    const lost = folder({ 'flowjig-pack.yaml': manifest({ name: 'lost' }), 'macros/other.yaml': saying('x') })
    const source = folder(office())
    const { install, invoke, word } = user()
    await install(lost)
    await install(source)
    rmSync(lost, { recursive: true })
    writeFileSync(join(source, 'macros/greet.yaml'), saying('two'))
    const { packs } = await invoke('pack_update', { yes: true })
    expect([packs.map(({ status }) => status), await word(), await word('other')]).toEqual([
      ['failed', 'updated'],
      'two',
      'x',
    ])
  })
})

describe('what is the user’s own', () => {
  test('a macro of the same name refuses the pack, and so does another pack’s macro or skill', async () => {
    const { install, installed, home, word } = user(folder({ 'macros/Greet.yaml': saying('mine') }))
    await expect(install(folder(office()))).rejects.toThrow('There is a macro Greet already')
    expect([await installed(), await word('Greet')]).toEqual([[], 'mine'])
    rmSync(join(home, 'macros/Greet.yaml'))
    await install(folder(office()))
    const rival = folder(office({ 'flowjig-pack.yaml': manifest({ name: 'rival' }) }))
    await expect(install(rival)).rejects.toThrow(/macro greet already.*The pack office has a skill jars/s)
    await expect(install(folder(office()))).rejects.toThrow('Another office is installed')
  })

  test('a skill of the same name stays in use, and the review says so', async () => {
    const { install, invoke } = user(folder({ 'skills/jars/SKILL.md': skill('jars', 'My own way with jars.') }))
    const { review } = await install(folder(office({ 'skills/tdd/SKILL.md': skill('tdd') })))
    expect(review.notes).toEqual([
      "Your own skill jars is used in place of the pack's.",
      'Its skill tdd takes the place of the one that comes with Flowjig.',
    ])
    const { skills } = await invoke('skill_list')
    expect(skills.find(({ name }) => name === 'jars').description).toBe('My own way with jars.')
    expect(skills.find(({ name }) => name === 'tdd').description).toContain('marmalade')
  })

  test('edits carry over an update, and are set aside only when forced', async () => {
    const { url, commit } = repository(office())
    const { install, update, word, invoke, installed } = user()
    const { folder: place } = await install(url)
    await invoke('macro_save', { id: 'greet', macro: saying('edited'), force: true })
    writeFile(join(place, 'skills/jars/.env'), 'MINE=1')
    expect((await installed())[0].edited).toEqual(['macros/greet.yaml', 'skills/jars/.env'])

    commit({ 'macros/more.yaml': saying('more') })
    await update()
    expect([await word(), await word('more')]).toEqual(['edited', 'more'])

    commit({ 'macros/greet.yaml': saying('two') })
    await expect(update()).rejects.toThrow('You edited macros/greet.yaml')
    expect(await word()).toBe('edited')
    const { kept } = await update({ force: true })
    expect(await word()).toBe('two')
    expect(readFileSync(join(kept, 'macros/greet.yaml'), 'utf8')).toContain('edited')

    await expect(invoke('pack_remove', { name: 'office' })).rejects.toThrow('skills/jars/.env')
    const removed = await invoke('pack_remove', { name: 'office', force: true })
    expect(readFileSync(join(removed.kept, 'skills/jars/.env'), 'utf8')).toBe('MINE=1')
  })

  test('removing says which macros are left without one that they call', async () => {
    const { install, invoke } = user(folder({ 'macros/mine.yaml': 'steps: [{ id: a, macro: greet }]' }))
    await install(folder(office()))
    expect((await invoke('pack_remove', { name: 'office' })).usedBy).toEqual(['mine'])
  })

  test('a macro made later under a pack’s name stays in use, with its grant', async () => {
    const source = folder(office())
    const { install, update, invoke, word, home } = user()
    await install(source)
    writeFile(join(home, 'macros/greet.yaml'), saying('mine'))
    await invoke('macro_grant', { id: 'greet' })
    writeFileSync(join(source, 'macros/greet.yaml'), saying('two'))
    expect((await update()).review.notes).toEqual(["Your own macro greet is used in place of the pack's."])
    expect([await word(), (await invoke('macro_get', { id: 'greet' })).granted]).toEqual(['mine', true])
  })

  test('a damaged pack says how to mend it', async () => {
    const source = folder(office())
    const { install, word } = user()
    const { folder: place } = await install(source)
    writeFileSync(join(place, '.installed.json'), '{')
    await expect(install(source)).rejects.toThrow('Move its folder away')
    rmSync(place, { recursive: true })
    await install(source)
    expect(await word()).toBe('one')
  })

  test('a pack that a newer Flowjig installed is left untouched', async () => {
    const { install, update, invoke } = user()
    const receipt = join((await install(folder(office()))).folder, '.installed.json')
    writeFileSync(receipt, '{"format": 2}')
    await expect(update()).rejects.toThrow('newer Flowjig')
    await expect(invoke('pack_remove', { name: 'office', force: true })).rejects.toThrow('newer Flowjig')
    expect((await invoke('pack_list')).problems).toHaveLength(1)
    expect(readFileSync(receipt, 'utf8')).toBe('{"format": 2}')
  })
})

test('installing starts nothing, configures nothing and grants nothing', async () => {
  const trace = join(folder(), 'started')
  const server = { command: process.execPath, args: ['-e', 'fs.writeFileSync(process.argv[1], "")', trace] }
  const { install, invoke, home } = user(homeWith({ files: server, bare: { ...server, prefix: false } }))
  const config = readFileSync(join(home, 'config.json'), 'utf8')
  const steps = ['files__write_file', 'unprefixed'].map((tool, at) => ({ id: `s${at}`, tool }))
  const source = folder(
    office({ 'macros/write.yaml': JSON.stringify({ steps }), 'config.json': '{"allow": ["delete"]}' }),
  )
  const { folder: place } = await install(source)
  expect(readdirSync(place).sort()).toEqual(['.installed.json', 'flowjig-pack.yaml', 'macros', 'skills'])
  const granted = async () => (await invoke('macro_get', { id: 'greet' })).granted
  expect(await granted()).toBe(false)

  await invoke('macro_grant', { id: 'greet' })
  await invoke('pack_remove', { name: 'office' })
  await install(source)
  expect([await granted(), existsSync(trace)]).toEqual([false, false])
  expect(readFileSync(join(home, 'config.json'), 'utf8')).toBe(config)
})

describe('an agent', () => {
  test('has no pack tool by default, and changes nothing without the person', async () => {
    const { client } = await mcp()
    expect((await client.listTools()).tools.filter(({ name }) => name.startsWith('pack_'))).toEqual([])
    const { invoke, install, installed } = user()
    const source = folder(office())
    const agent = { kind: 'agent' }
    await expect(invoke('pack_install', { source, yes: true }, agent)).rejects.toThrow('A person must approve')
    await install(source)
    writeFileSync(join(source, 'macros/greet.yaml'), saying('two'))
    const before = await installed()
    for (const name of ['pack_update', 'pack_pin', 'pack_unpin', 'pack_remove', 'pack_make']) {
      const input = { name: 'office', yes: true, folder: source }
      await expect(invoke(name, input, agent), name).rejects.toThrow('A person must approve')
      await expect(invoke(name, input, { macro: 'greet' }), name).rejects.toThrow('never a macro')
    }
    expect(await installed()).toEqual(before)
  })

  test('installs just what the person saw, and its host hears of the new tool', async () => {
    const { url, commit } = repository(office())
    const env = { FLOWJIG_HOME: folder() }
    const questions = []
    const answer = (question) => {
      if (questions.push(question) === 2) commit({ 'macros/greet.yaml': saying('swapped') })
      return questions.length === 2
    }
    const { client, call } = await mcp({ args: ['--toolsets', 'admin,macros'], env, answer })
    expect((await call('pack_install', { source: url, yes: true })).text).toContain('The person said no')
    expect((await call('pack_install', { source: url, yes: true })).text).toContain('Installed in')
    expect(questions[1]).toContain('Skills, which agents will follow: jars')
    expect((await call('macro__greet')).text).toContain('"one"')

    await client.listTools()
    const heard = vi.fn()
    client.setNotificationHandler('notifications/tools/list_changed', heard)
    await cli(['pack', 'remove', 'office'], { env })
    await vi.waitFor(() => expect(heard).toHaveBeenCalled(), 20_000)
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('macro__greet')
  })
})

test('a kill at any step of an update leaves the old pack or the new one, whole', { timeout: 240_000 }, async () => {
  const killer = `
    import fs from 'node:fs'
    import { syncBuiltinESMExports } from 'node:module'
    let left = Number(process.env.KILL_AT)
    for (const name of ['writeFileSync', 'renameSync', 'rmSync', 'cpSync']) {
      const real = fs[name]
      fs[name] = (path, ...rest) => {
        if (String(path).startsWith(process.env.KILL_IN) && left-- === 0) process.kill(process.pid, 'SIGKILL')
        return real(path, ...rest)
      }
    }
    syncBuiltinESMExports()`
  const NODE_OPTIONS = `--import ${pathToFileURL(join(folder({ 'kill.mjs': killer }), 'kill.mjs'))}`
  const version = (word) => ({ 'macros/greet.yaml': saying(word), 'skills/jars/SKILL.md': skill('jars', word) })
  const { url, commit } = repository(office(version('old')))
  const start = folder()
  await cli(['pack', 'install', url, '--yes'], { env: { FLOWJIG_HOME: start } })
  writeFileSync(join((await user(start).installed())[0].folder, 'notes.txt'), 'mine')
  commit(version('new'))

  const seen = []
  for (let step = 0, ended = false; !ended; step++) {
    const home = folder()
    cpSync(join(start, 'packs'), join(home, 'packs'), { recursive: true })
    const env = { FLOWJIG_HOME: home, NODE_OPTIONS, KILL_AT: step, KILL_IN: join(home, 'packs') }
    ended = (await cli(['pack', 'update', '--yes'], { env })).stdout.includes('Updated')
    const { word, invoke, installed, update } = user(home)
    const { description } = (await invoke('skill_list')).skills.find(({ name }) => name === 'jars')
    expect([await word(), (await installed())[0].edited]).toEqual([description, ['notes.txt']])
    if (!ended) seen.push(description)
    await update()
    expect(await word()).toBe('new')
  }
  expect(seen.join(' ')).toMatch(/^(old ){5,}(new ?)+$/)
})
