import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { app, folder, mcp } from '../../../test/harness.ts'
import { everythingServer, filesystemServer, homeWith, memoryServer } from '../../../test/upstreams.ts'
import { textOf } from '../../core/tool.ts'

const files = {
  'docs/a.md': 'A readme',
  'docs/notes.txt': 'First notes\nwith two lines\n',
  'docs/todo.txt': 'Buy milk {{ today }}',
  'docs/old/x.txt': 'Buried',
  'other/0.png': 'No text',
  'other/the plan.txt': 'Other plan $inputs.x\n',
  'other/w.txt': 'Second',
  'other/z.txt': 'Third',
  'other/deep/y.txt': 'Deep',
  'backup/.keep': '',
  'vault/.keep': '',
}

/** Records a chain on the reference servers, and makes a macro of it. */
async function recorded(chain, wishes = () => ({})) {
  const root = folder(files)
  const at = (...path) => join(root, ...path)
  const { invoke } = app({
    home: homeWith({ fs: filesystemServer(root), memory: memoryServer(), all: everythingServer() }),
  })
  const call = async (name, args) => {
    const result = await invoke(name, args)
    return { ...result, text: textOf(result), lines: textOf(result).split('\n') }
  }
  await invoke('record_start', { name: 'chain' })
  await chain(call, at)
  await invoke('record_stop')
  const made = await invoke('macro_create', { id: 'chain', ...wishes(at) })
  expect(made.issues).toEqual([])
  const replay = async (input) => {
    const { outputs, error } = await invoke('macro_run', { id: 'chain', input })
    expect(error).toBeUndefined()
    return outputs
  }
  const contents = (name) =>
    Object.fromEntries(
      readdirSync(at(name)).flatMap((file) => (file === '.keep' ? [] : [[file, readFileSync(at(name, file), 'utf8')]])),
    )
  return { ...made, call, replay, at, contents }
}

const folders = (at) => ({ inputs: { from: at('docs'), to: at('backup') } })
const elsewhere = (at) => ({ from: at('other'), to: at('vault') })
const person = (name, ...observations) => ({ name, entityType: 'person', observations })

test('the first .txt file of a folder is backed up, by a macro recorded and replayed over MCP', async () => {
  const root = folder(files)
  const at = (...path) => join(root, ...path)
  const { client, call } = await mcp({ env: { FLOWJIG_HOME: homeWith({ fs: filesystemServer(root) }) } })
  await call('record_start', { name: 'backup_docs' })
  await call('fs__list_directory', { path: at('docs') })
  await call('fs__read_text_file', { path: at('docs', 'note.txt') })
  const { text } = await call('fs__read_text_file', { path: at('docs', 'notes.txt') })
  await call('fs__write_file', { path: at('backup', 'notes.txt'), content: text })
  expect((await call('record_stop')).text).toMatch(/4 calls.*\n2 fs__read_text_file .* failed: /s)
  expect((await call('macro_create', { id: 'backup_first_txt', ...folders(at) })).text).toContain(
    'Dropped failed calls: 2.',
  )

  // A host that ignores list changes has only macro_run.
  const run = await call('macro_run', { id: 'backup_first_txt', input: elsewhere(at) })
  expect(JSON.parse(run.text).status).toBe('success')
  expect(readFileSync(at('vault', 'the plan.txt'), 'utf8')).toBe(files['other/the plan.txt'])

  const { tools } = await client.listTools()
  expect(tools.find(({ name }) => name === 'macro__backup_first_txt').inputSchema.required).toEqual(['from', 'to'])
  const direct = await call('macro__backup_first_txt', { from: at('other', 'deep'), to: at('vault') })
  expect(direct.text).not.toContain('Deep')
  expect(readFileSync(at('vault', 'y.txt'), 'utf8')).toBe('Deep')
  expect(await call('macro__backup_first_txt', { from: root, to: at('vault') })).toMatchObject({
    isError: true,
    text: expect.stringContaining('No line matches'),
  })
})

test('every .txt file of a listing is copied', async () => {
  const { replay, at, contents, macro } = await recorded(async (call, at) => {
    await call('fs__list_directory', { path: at('docs') })
    for (const name of ['todo.txt', 'notes.txt']) {
      const { text } = await call('fs__read_text_file', { path: at('docs', name) })
      await call('fs__write_file', { path: at('backup', `${name}.bak`), content: text })
    }
  }, folders)
  expect(macro.steps).toHaveLength(2)
  await replay(elsewhere(at))
  expect(contents('vault')).toEqual({
    'the plan.txt.bak': files['other/the plan.txt'],
    'w.txt.bak': 'Second',
    'z.txt.bak': 'Third',
  })
})

test('the files that a search finds are moved under their own names', async () => {
  const { replay, at, contents } = await recorded(async (call, at) => {
    for (const path of (await call('fs__search_files', { path: at('docs'), pattern: '**/*.txt' })).lines) {
      await call('fs__move_file', { source: path, destination: at('backup', path.split(/[\\/]/).at(-1)) })
    }
  }, folders)
  await replay(elsewhere(at))
  expect(Object.keys(contents('vault'))).toEqual(['the plan.txt', 'w.txt', 'y.txt', 'z.txt'])
  // "No matches found" is no file.
  await replay(elsewhere(at))
})

test('the files of a JSON tree are read at once', async () => {
  const { replay, at } = await recorded(
    async (call, at) => {
      const tree = JSON.parse((await call('fs__directory_tree', { path: at('docs') })).text)
      const paths = tree.filter(({ type }) => type === 'file').map(({ name }) => at('docs', name))
      await call('fs__read_multiple_files', { paths })
    },
    (at) => ({ inputs: { from: at('docs') } }),
  )
  const { read_multiple_files: text } = await replay({ from: at('other') })
  expect(text).toMatch(/No text.*Other plan.*Second.*Third/s)
  expect(text).not.toMatch(/Error|Deep/)
})

test('files are joined into a digest', async () => {
  const { replay, at, contents } = await recorded(async (call, at) => {
    const texts = []
    for (const path of (await call('fs__search_files', { path: at('docs'), pattern: '*.txt' })).lines) {
      texts.push((await call('fs__read_text_file', { path })).text)
    }
    await call('fs__write_file', { path: at('backup', 'digest.md'), content: `# Digest\n${texts.join('\n---\n')}` })
  }, folders)
  await replay(elsewhere(at))
  expect(contents('vault')).toEqual({ 'digest.md': '# Digest\nOther plan $inputs.x\n\n---\nSecond\n---\nThird' })
})

test('all files are read, and then all are written', async () => {
  const { replay, at, contents } = await recorded(async (call, at) => {
    await call('fs__list_directory', { path: at('docs') })
    const texts = {}
    for (const name of ['notes', 'todo'])
      texts[name] = (await call('fs__read_text_file', { path: at('docs', `${name}.txt`) })).text
    for (const name of ['notes', 'todo'])
      await call('fs__write_file', { path: at('backup', `${name}.md`), content: texts[name] })
  }, folders)
  await replay(elsewhere(at))
  expect(contents('vault')).toEqual({ 'the plan.md': files['other/the plan.txt'], 'w.md': 'Second', 'z.md': 'Third' })
})

test("a file's size goes from a line of text into a report", async () => {
  const { replay, at, contents } = await recorded(
    async (call, at) => {
      await call('fs__get_file_info', { path: at('docs', 'notes.txt') })
      await call('fs__write_file', {
        path: at('backup', 'size.txt'),
        content: `${at('docs', 'notes.txt')} has 27 bytes`,
      })
    },
    (at) => ({ inputs: { file: at('docs', 'notes.txt') } }),
  )
  await replay({ file: at('other', 'z.txt') })
  expect(contents('backup')).toEqual({ 'size.txt': `${at('other', 'z.txt')} has 5 bytes` })
})

test('writes keep their order, and reads between them run side by side', async () => {
  const { replay, at, macro } = await recorded(
    async (call, at) => {
      await call('fs__create_directory', { path: at('backup', 'apollo') })
      await call('fs__write_file', { path: at('backup', 'apollo', 'README.md'), content: '# apollo\nTBD' })
      await call('fs__edit_file', {
        path: at('backup', 'apollo', 'README.md'),
        edits: [{ oldText: 'TBD', newText: 'About apollo.' }],
      })
      await call('fs__read_text_file', { path: at('backup', 'apollo', 'README.md') })
      await call('fs__list_directory', { path: at('backup', 'apollo') })
    },
    () => ({ inputs: { project: 'apollo' } }),
  )
  expect(macro.mode).toBe('full_parallel')
  expect(macro.steps.map((step) => step.depends_on)).toEqual([
    undefined,
    ['create_directory'],
    ['write_file'],
    ['edit_file'],
    ['edit_file'],
  ])
  expect(await replay({ project: 'gemini' })).toEqual({
    read_text_file: '# gemini\nAbout gemini.',
    list_directory: '[FILE] README.md',
  })
  expect(existsSync(at('backup', 'gemini'))).toBe(true)
})

test('each entity that a search finds gets a note', async () => {
  const { replay, call } = await recorded(
    async (call) => {
      await call('memory__create_entities', {
        entities: [
          person('Ann', 'chess'),
          person('Bo', 'chess'),
          person('Cy', 'rowing'),
          person('Di', 'rowing'),
          person('Ed', 'rowing'),
        ],
      })
      for (const { name } of (await call('memory__search_nodes', { query: 'chess' })).structuredContent.entities) {
        await call('memory__add_observations', {
          observations: [{ entityName: name, contents: [`${name} is in the chess club`] }],
        })
      }
    },
    () => ({ steps: [2, 3, 4], inputs: { hobby: 'chess' } }),
  )
  await replay({ hobby: 'rowing' })
  const { entities } = (await call('memory__search_nodes', { query: 'rowing club' })).structuredContent
  expect(entities.map(({ observations }) => observations[1])).toEqual(
    ['Cy', 'Di', 'Ed'].map((name) => `${name} is in the rowing club`),
  )
})

test('the names that a search finds are deleted as one list', async () => {
  const { replay, call } = await recorded(
    async (call) => {
      await call('memory__create_entities', {
        entities: [person('Ann', 'stale'), person('Bo', 'stale'), person('Cy', 'gone'), person('Di', 'kept')],
      })
      await call('memory__search_nodes', { query: 'stale' })
      await call('memory__delete_entities', { entityNames: ['Ann', 'Bo'] })
    },
    () => ({ steps: [2, 3], inputs: { mark: 'stale' } }),
  )
  await replay({ mark: 'gone' })
  expect((await call('memory__read_graph', {})).structuredContent.entities).toEqual([person('Di', 'kept')])
})

test('the weather goes from structured content into another server', async () => {
  const { replay, call } = await recorded(
    async (call) => {
      const { temperature, conditions } = (await call('all__get-structured-content', { location: 'Chicago' }))
        .structuredContent
      await call('memory__create_entities', {
        entities: [{ name: 'Chicago', entityType: 'city', observations: [conditions, `It is ${temperature} degrees`] }],
      })
    },
    () => ({ inputs: { city: 'Chicago' } }),
  )
  const { temperature, conditions } = (await call('all__get-structured-content', { location: 'Los Angeles' }))
    .structuredContent
  expect((await replay({ city: 'Los Angeles' })).create_entities.entities).toEqual([
    { name: 'Los Angeles', entityType: 'city', observations: [conditions, `It is ${temperature} degrees`] },
  ])
})

test('a number goes from a sentence into the next sum, as a guess', async () => {
  const { replay, guesses, proposals } = await recorded(
    async (call) => {
      await call('all__get-sum', { a: 2, b: 3 })
      await call('all__get-sum', { a: 5, b: 100 })
      await call('all__echo', { message: 'Total: 105' })
    },
    () => ({ inputs: { a: 2, b: 3 } }),
  )
  expect(await replay({ a: -1.5, b: 40 })).toEqual({ echo: 'Echo: Total: 138.5' })
  expect(guesses[0]).toMatchObject({
    step: 'get_sum_2',
    argument: 'a',
    message: expect.stringContaining('coincidence'),
  })
  expect(proposals).toEqual([{ name: 'b_2', value: 100, uses: 1 }])
})

test('two recordings of one chain show its inputs', async () => {
  const root = folder(files)
  const at = (...path) => join(root, ...path)
  const { invoke } = app({ home: homeWith({ fs: filesystemServer(root) }) })
  for (const [from, name] of [
    ['docs', 'a.md'],
    ['other', '0.png'],
  ]) {
    await invoke('record_start', { name: from })
    await invoke('fs__list_directory', { path: at(from) })
    await invoke('fs__write_file', { path: at(from, 'first'), content: `It is ${name}` })
    await invoke('record_stop')
  }
  const { macro } = await invoke('macro_create', { id: 'first', recording: 'other', compare: 'docs' })
  expect(Object.keys(macro.inputs)).toEqual(['path'])
  await invoke('macro_run', { id: 'first', input: { path: at('docs', 'old') } })
  expect(readFileSync(at('docs', 'old', 'first'), 'utf8')).toBe('It is x.txt')
})

test('images and resources survive a replay', async () => {
  const { call } = await mcp({ env: { FLOWJIG_HOME: homeWith({ all: everythingServer() }) } })
  await call('record_start')
  const image = await call('all__get-tiny-image')
  await call('all__get-resource-reference', { resourceType: 'Blob', resourceId: 7 })
  await call('record_stop')
  await call('macro_create', { id: 'media', inputs: { id: 7 } })
  for (const { content } of [
    await call('macro__media', { id: 8 }),
    await call('macro_run', { id: 'media', input: { id: 8 } }),
  ]) {
    expect(content).toMatchObject([
      { type: 'text', text: expect.stringContaining('[image 1]') },
      image.content.find(({ type }) => type === 'image'),
      { type: 'resource', resource: { uri: expect.stringMatching(/\/8$/) } },
    ])
  }
})
