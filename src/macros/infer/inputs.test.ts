import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scripted, structured, text } from '../../../test/scripted.ts'

/** The arguments that a recorded chain sends on other inputs and results, and what its maker was told. */
async function replayed(calls, inputs, others, results = []) {
  const { invoke, record, replay } = scripted()
  await record(calls.map(([tool, args, result = text('Done')]) => [tool, args, result]))
  const { guesses } = await invoke('macro_create', { id: 'm', inputs })
  return { sent: (await replay(results, others)).map(([, args]) => args), told: guesses.map(({ message }) => message) }
}

test.each([
  [
    'a folder that is named with a last slash',
    [{ path: '/srv/docs' }, { path: '/srv/docs/a' }],
    [{ from: '/srv/docs/' }, { from: '/srv/plans' }],
    [{ path: '/srv/plans' }, { path: '/srv/plans/a' }],
  ],
  [
    "a file's name",
    [{ path: '/srv/report.txt' }, { path: '/out/report.txt', also: 'report.md' }],
    [{ file: '/srv/report.txt' }, { file: '/srv/x/plan.txt' }],
    [{ path: '/srv/x/plan.txt' }, { path: '/out/plan.txt', also: 'plan.md' }],
  ],
  [
    'a field',
    [{ who: { name: 'Dora Diaz' } }, { note: 'Welcome Dora Diaz' }],
    [{ who: { name: 'Dora Diaz' } }, { who: { name: 'Eve' } }],
    [{ who: { name: 'Eve' } }, { note: 'Welcome Eve' }],
  ],
  [
    'each element of a list',
    [{ names: ['Ann', 'Bo'] }, { remove: ['Ann'] }, { remove: ['Bo'] }],
    [{ names: ['Ann', 'Bo'] }, { names: ['X', 'Y', 'Z'] }],
    [{ names: ['X', 'Y', 'Z'] }, { remove: ['X'] }, { remove: ['Y'] }, { remove: ['Z'] }],
  ],
  [
    'the only element of a list',
    [{ from: '/a/x.txt' }, { to: '/b/x.txt' }, { end: true }],
    [{ files: ['x.txt'] }, { files: ['y', 'z'] }],
    [{ from: '/a/y' }, { to: '/b/y' }, { from: '/a/z' }, { to: '/b/z' }, { end: true }],
  ],
  [
    'another spelling',
    [{ name: 'Acme Corp', title: '# ACME CORP', url: 'https://x.example/Acme%20Corp' }],
    [{ company: 'Acme Corp' }, { company: 'B & Co' }],
    [{ name: 'B & Co', title: '# B & CO', url: 'https://x.example/B%20%26%20Co' }],
  ],
  [
    'a value in JSON text and in a query',
    [{ body: '{"to": "Dear Annie"}', url: 'https://x.example/?q=Annie&n=1' }],
    [{ name: 'Annie' }, { name: '"A"&b' }],
    [{ body: '{"to": "Dear \\"A\\"&b"}', url: 'https://x.example/?q=%22A%22%26b&n=1' }],
  ],
])('%s follows its input', async (_, recorded, [inputs, others], expected) => {
  const calls = recorded.map((args) => ['a', args])
  expect((await replayed(calls, inputs, others)).sent).toEqual(expected)
})

test("a file's text is passed on even where its path holds the same word", async () => {
  const calls = [
    ['read', { path: '/srv/ready/state' }, text('ready')],
    ['a', { content: 'ready' }],
  ]
  expect((await replayed(calls, {}, {}, [text('broken')])).sent[1]).toEqual({ content: 'broken' })
})

test("a loop's results are joined into JSON text", async () => {
  const calls = [
    ['read', { id: 'a-1' }, text('First one')],
    ['read', { id: 'a-2' }, text('Second one')],
    ['a', { body: '["First one","Second one"]' }],
  ]
  const { sent } = await replayed(calls, { ids: ['a-1', 'a-2'] }, { ids: ['x', 'y', 'z'] }, ['"', 'b', 'c'].map(text))
  expect(JSON.parse(sent.at(-1).body)).toEqual(['"', 'b', 'c'])
})

test.each([
  [text('Nothing'), { path: '/out/acme-corp.md' }, 'seems made from the input company'],
  [text('Sales rose in March.'), { note: 'March was good for sales' }, "seems written from call 1's result"],
  [text(''), { content: '' }, 'was empty too'],
  [text('Nothing'), { path: '/out/2027-01-04.md' }, 'holds the date 2027-01-04'],
  [text('[FILE] only.txt'), { path: 'only.txt' }, 'only the first match'],
  [structured([{ id: 'user-101' }, { id: 'user-102' }]), { id: 'user-102' }, 'match 2 of 2 in outputs, by position'],
])('what may not fit another run is reported: %j, %j', async (result, args, message) => {
  const inputs = { company: 'Acme Corp' }
  const calls = [
    ['read', inputs, result],
    ['a', args],
  ]
  expect((await replayed(calls, inputs, inputs, [result])).told).toEqual([expect.stringContaining(message)])
})

test("a secret that only its later use or an input's name gives away leaves no bytes behind", async () => {
  const { invoke, record, home } = scripted()
  await record([
    ['read', {}, text(`PW=hunter2hunter2\nPIN=open-sesame\n${'filler '.repeat(200)}`)],
    ...Array.from({ length: 9 }, (_, n) => ['b', { n }, text('x'.repeat(900))]),
    ['a', { password: 'hunter2hunter2' }, text('')],
  ])
  await record([['a', { word: 'open-barley' }, text('')]])
  await invoke('macro_create', { id: 'm', inputs: { password: 'open-barley' } })
  const stored = readdirSync(home)
    .filter((name) => name.startsWith('flowjig.db'))
    .map((name) => readFileSync(join(home, name), 'latin1'))
    .join()
  expect(stored).toContain('open-sesame')
  expect(stored).not.toMatch(/hunter2|open-barley/)
  expect((await invoke('macro_create', { id: 'm', inputs: { password: 'open-barley' } })).valid).toBe(true)
})
