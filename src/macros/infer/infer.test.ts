import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scripted, structured, text } from '../../../test/scripted.ts'

const words = fc.constantFrom(
  ...[
    'x.txt',
    'y.txt',
    'z.md',
    '/d/x.txt',
    'id-4711',
    '42',
    '7',
    'Ann',
    '{{',
    '}}',
    '{',
    '$inputs.a',
    "it's",
    '*',
    '\\',
    '日本',
    '@a.text',
  ],
)
const phrases = fc
  .array(fc.tuple(words, fc.constantFrom('', ' ', '/', ': ', '\n', '\r\n')), { maxLength: 4 })
  .map((parts) => parts.flat().join(''))
const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    words,
    phrases,
    fc.constantFrom(0, 7, 42, 1.5, true, null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('id', 'name', 'a b', '$literal'), tie('value'), { noNullPrototype: true }),
  ),
}))
const results = fc.oneof(
  phrases.map(text),
  values.map((value) => structured({ value })),
  values.map((value) => text(JSON.stringify(value))),
)
const calls = fc.tuple(fc.constantFrom('a', 'b'), fc.record({ p: values }, { noNullPrototype: true }), results)

test('whatever is inferred, the recorded results lead to the recorded calls', async () => {
  const { invoke, record, replay } = scripted()
  const property = fc.asyncProperty(fc.array(calls, { minLength: 1, maxLength: 7 }), async (chain) => {
    await record(chain)
    await invoke('macro_create', { id: 'm' })
    expect(await replay(chain.map(([, , result]) => result))).toEqual(chain.map(([tool, args]) => [tool, args]))
    await invoke('macro_delete', { id: 'm', hard: true })
  })
  await fc.assert(property, { numRuns: 150 })
}, 300_000)

test('a token that a login returns is linked, and is in no file', async () => {
  const { invoke, record, replay } = scripted()
  await record([
    ['a', {}, text('Welcome. Use blue-moon-rising from now on.')],
    ['b', { token: 'blue-moon-rising' }, text('')],
  ])
  const { macro } = await invoke('macro_create', { id: 'm' })
  expect(JSON.stringify([macro, await invoke('recording_show')])).not.toContain('moon')
  expect((await replay([text('Welcome. Use red-sun-setting from now on.')]))[1]).toEqual([
    'b',
    { token: 'red-sun-setting' },
  ])
})

test('a common value stays as it is, and is reported', async () => {
  const { invoke, record } = scripted()
  await record([
    ['a', {}, structured({ total: 1, ok: true })],
    ['b', { page: 1, force: true }, text('')],
  ])
  const { macro, guesses } = await invoke('macro_create', { id: 'm' })
  expect(macro.steps[1].args).toEqual({ page: 1, force: true })
  expect(guesses).toMatchObject([{ step: 'b', argument: 'page', message: expect.stringContaining('too common') }])
})

test('a second recording shows a link to be coincidence', async () => {
  const { invoke, record } = scripted()
  const chain = (total) => [
    ['a', {}, structured({ total })],
    ['b', { limit: 25 }, text('')],
  ]
  await record(chain(31), 'second')
  await record(chain(25))
  expect((await invoke('macro_infer')).macro.steps[1].args).toEqual({ limit: '@a.outputs.total' })
  expect((await invoke('macro_infer', { compare: 'second' })).macro.steps[1].args).toEqual({ limit: 25 })
  expect((await invoke('macro_list')).macros).toEqual([])
})

test('a loop takes several fields from each line, and passes a new id on within its body', async () => {
  const { invoke, record, replay } = scripted()
  const round = (id, mail, made) => [
    ['a', { id, mail }, text(`Created ticket T-${made}`)],
    ['b', { ticket: `T-${made}` }, text('')],
  ]
  await record([
    ['b', {}, text('Users:\n- u-101 <ann@x.org>\n- u-102 <bo@x.org>')],
    ...round('u-101', 'ann@x.org', 51),
    ...round('u-102', 'bo@x.org', 52),
  ])
  await invoke('macro_create', { id: 'm' })
  expect((await replay([text('Users:\n- u-9 <cy@y.org>'), text('Created ticket T-7')])).slice(1)).toEqual([
    ['a', { id: 'u-9', mail: 'cy@y.org' }],
    ['b', { ticket: 'T-7' }],
  ])
})

test('calls can be dealt into phases, but not against the order of writes', async () => {
  const { invoke, record } = scripted()
  await record([
    ['a', {}, text('')],
    ['b', {}, text('')],
  ])
  expect((await invoke('macro_create', { id: 'm', phases: [[1], [2]] })).macro).toMatchObject({
    mode: 'phased',
    phases: [['a'], ['b']],
  })
  await expect(invoke('macro_create', { id: 'm', phases: [[2], [1]] })).rejects.toThrow('later phase')
})
