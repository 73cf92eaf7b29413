import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parseJson } from '../src/platform/files.ts'
import { readYaml } from '../src/platform/yaml.ts'
import { place } from '../src/workflows/change/place.ts'
import { app, cli, folder } from './harness.ts'

const levels = (first, next) => [first, ...Array.from({ length: 12 }, (_, at) => next(at))].join('\n')
const laughs = levels('a0: &a0 [x]', (at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`)
const merges = levels('a0: &a0 {x: 1}', (at) => `a${at + 1}: &a${at + 1} {<<: [${Array(9).fill(`*a${at}`)}]}`)
const longCopies = `a: &a ${'x'.repeat(500_000)}\nnodes: [${Array(500).fill('*a')}]`

test.each([
  ['aliases of aliases', laughs, /aliases stand for/],
  ['merges of merges', merges, /aliases stand for/],
  ['many aliases of a long text', longCopies, /unfolds to more than/],
  ['an alias inside its own anchor', 'a: &a [*a]', /refers to itself/],
  ['unclosed brackets', '['.repeat(30_000), /100 levels/],
  ['lists in lists', `${'- '.repeat(30_000)}x`, /100 levels/],
  ['too long a text', 'a'.repeat(5_000_000), /over 4 MiB/],
  ['a repeated key', 'a: 1\nb: 2\na: 3', /line 3: "a" is written twice/],
])('YAML with %s is refused', (_, text, message) => expect(() => readYaml(text)).toThrow(message))

test.each([
  ['// a note\n{}', /a comment on line 1/],
  ['{\n"a": 1,\n}', /a comma before the closing bracket on line 3/],
  ['{\n"key": sk-private\n}', /^It is not valid JSON: invalid symbol on line 2\.$/],
  ['['.repeat(200) + ']'.repeat(200), /100 levels/],
])('broken JSON gets its cause and its line (%#)', (text, message) =>
  expect(() => parseJson(text, 'It')).toThrow(message),
)

const wideJson = () => `{"nodes": [${'{},'.repeat(10_000_000)}{}], "connections": {}}`

test.each([
  ['w.json', wideJson, ['validate', 'w.json'], /over 2 million/],
  ['w.json', wideJson, ['upstream', 'import', 'w.json'], /over 2 million/],
  ['.claude/settings.json', wideJson, ['init', '--client', 'claude', '--project', '.'], /over 2 million/],
  ['w.yaml', () => `nodes: [${'1,'.repeat(1_900_000)}]`, ['validate', 'w.yaml'], /over a million/],
  ['w.json', () => `{"nodes": [${'{},'.repeat(1_900_000)}{}]}`, ['validate', 'w.json'], /over 20000 nodes/],
  ['w.yaml', () => `a: [\n${']]:: -\n'.repeat(100_000)}`, ['validate', 'w.yaml'], /\[syntax\]/],
  ['w.yaml', () => longCopies, ['compile', 'w.yaml'], /unfolds to more than/],
  ['m.yaml', () => laughs, ['macro', 'validate', '--macro', 'm.yaml'], /aliases stand for/],
  ['x/SKILL.md', () => `---\nname: ${'['.repeat(30_000)}\n---\nHi`, ['skill', 'validate', 'x'], /100 levels/],
])('%s is refused within 400 MB of memory (%#)', async (name, text, args, message) => {
  const env = { NODE_OPTIONS: '--max-old-space-size=400' }
  const { status, stdout, stderr } = await cli(args, { env, cwd: folder({ [name]: text() }) })
  expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(message)])
})

test.runIf(process.platform !== 'win32')('a stream with no end is refused', async () => {
  expect((await cli(['compile', '/dev/zero'])).stderr).toContain('over 32 MiB')
})

test('JSON that starts with a comment is told so in the words of JSON', async () => {
  const path = join(
    folder({ 'w.json': '// mine\n{\n  "name": "a",\n  "nodes": [],\n  "connections": {}\n}' }),
    'w.json',
  )
  await expect(app().invoke('workflow_compile', { workflow: path })).rejects.toThrow(/not valid JSON.*comment/)
})

test('a value with a toString of its own stops no rule', async () => {
  const odd = '{toString: 1}'
  const { issues } = await app().invoke('workflow_validate', {
    workflow: `nodes:
  Hook: {webhook: {path: ${odd}, httpMethod: ${odd}}}
  Join: {merge: {mode: ${odd}}}
  Pause: {wait: {resume: ${odd}}}
  Post: {slack: {resource: ${odd}}}
${['A', 'B', 'C', 'D'].map((name) => `  ${name}: {set: {assignments: {zip: "{{ $json.zip }}"}}}`).join('\n')}
links: |
  Hook -> A, Join, Pause, Post
  Join -> B
  Pause -> C
  Post -> D`,
  })
  expect(issues.map(({ rule }) => rule)).toContain('webhook-field')
  expect(issues.filter(({ message }) => message.includes('could not read'))).toEqual([])
})

test('thousands of new nodes beside one each get a spot of their own', () => {
  const fresh = Array.from({ length: 9000 }, (_, at) => ({ name: `N${at}`, type: 'a.b', position: [0, at] }))
  const nodes = [{ id: '1', name: 'Hub', type: 'a.b', position: [0, 0] }, ...fresh]
  const connections = { Hub: { main: [fresh.map(({ name }) => ({ node: name, type: 'main', index: 0 }))] } }
  expect(place({ nodes, connections }).map(({ position }) => position)).toEqual([
    [0, 0],
    ...fresh.map((_, at) => [224, at * 192]),
  ])
})
