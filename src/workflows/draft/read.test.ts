import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { app, cli, folder } from '../../../test/harness.ts'
import { linksOf } from '../workflow.ts'
import { draftCard } from './card.ts'
import { readWorkflow, requireWorkflow } from './read.ts'

const read = (input) => readWorkflow(app().context, input)
const compile = (input) => requireWorkflow(app().context, input)

const draft = `name: Greet
nodes:
  Hook:
    webhook: {path: greet}
  Fetch:
    httpRequest:
      url: https://example.com/{{ $json.query.id }}
links: |
  Hook -> Fetch
`

const exported = {
  name: 'Greet',
  nodes: [
    { id: 'a', name: 'Start', type: 'n8n-nodes-base.manualTrigger', typeVersion: 1, position: [0, 0], parameters: {} },
  ],
  connections: {},
}

describe('a workflow as people have it', () => {
  const json = JSON.stringify(exported, null, 2)
  test.each([
    ['an object', exported],
    ['text', json],
    ['text with a byte order mark and CRLF', `\ufeff${json.replaceAll('\n', '\r\n')}`],
    ['a fenced reply', `Here it is:\n\n\`\`\`json\n${json}\n\`\`\`\nRun it with:\n\`\`\`sh\ncurl\n\`\`\``],
    ['a reply of the API', { data: exported }],
    ['a template', { workflow: { id: 1, nodes: [{ name: 'n8n-nodes-base.set' }], workflow: exported } }],
    ['an export of one', [exported]],
    ['JSON with a trailing comma', json.replace('"connections": {}', '"connections": {},')],
  ])('%s', async (_, input) => {
    expect(await compile(input)).toEqual(exported)
  })

  test('a copy from the clipboard gets a name', async () => {
    expect((await compile({ nodes: exported.nodes, connections: {}, meta: {} })).name).toBe('My workflow')
  })

  test.each([
    ['CRLF', draft.replaceAll('\n', '\r\n')],
    ['a byte order mark and a fence', `\ufeff\`\`\`yaml\n${draft}\`\`\``],
    ['an indented fence', `1. Use this:\n   \`\`\`yaml\n${draft.replace(/^(?=.)/gm, '   ')}   \`\`\`\n`],
    ['a fence that was never closed', `Sure!\n\`\`\`\n${draft}`],
    ['a list of links', draft.replace('links: |\n ', 'links:\n  -')],
    ['links with no bar', `${draft.replace('links: |', 'links:')}  Hook -> Fetch\n`],
    ['another letter case', draft.replace('httpRequest', 'HTTPRequest')],
    ['type as a key', draft.replace('webhook: {path: greet}', 'type: webhook\n    path: greet')],
    ['type and parameters', draft.replace('webhook: {', 'type: n8n-nodes-base.webhook\n    parameters: {')],
    ['parameters beside the type', draft.replace('webhook: {path: greet}', 'webhook:\n    path: greet')],
    [
      'an object',
      {
        name: 'Greet',
        nodes: [
          { name: 'Hook', type: 'webhook', path: 'greet' },
          { Fetch: { httpRequest: { url: '=https://example.com/{{ $json.query.id }}' } } },
        ],
        links: [{ from: 'Hook', to: 'Fetch' }],
      },
    ],
  ])('a draft with %s', async (_, input) => {
    expect(await compile(input)).toEqual(await compile(draft))
  })

  test('malformed JSON reaches the rules as it is', async () => {
    for (const value of [{ nodes: 5 }, { nodes: [null], connections: [] }, {}, []]) {
      expect(await read(JSON.stringify(value))).toMatchObject({ workflow: value, problems: [] })
    }
    await expect(compile({ nodes: [null] })).rejects.toThrow('node 1 has no name')
    await expect(compile('{"name": "x" "nodes": []}')).rejects.toThrow(/^line 1:1\d: This is not valid JSON[^\n]*$/)
    await expect(compile([exported, exported])).rejects.toThrow('holds 2 workflows')
  })

  test('the syntax card is itself a draft', async () => {
    expect(linksOf((await compile(draftCard)).connections)).toHaveLength(5)
  })
})

describe('text that YAML would misread', () => {
  const readBack = async (written) =>
    (await compile(`nodes:\n  A:\n    acme.thing:\n      text: ${written}\n      last: 1`)).nodes[0].parameters.text
  test.each([
    ['{{ $json.a }}', '={{ $json.a }}'],
    ['={{ $json.a }}', '={{ $json.a }}'],
    ['{{ $json.a ? "x: y" : "#z" }} left', '={{ $json.a ? "x: y" : "#z" }} left'],
    ['{a: {{ f(1, 2) }}, b: [{{ x[0] }}]}', { a: '={{ f(1, 2) }}', b: ['={{ x[0] }}'] }],
    [`'{{ $('Hook').item }}'`, `={{ $('Hook').item }}`],
    ['"{{ $json["a"] }}"', '={{ $json["a"] }}'],
    ['"{{ $json[\\"a\\"] }}"', '={{ $json["a"] }}'],
    [`{a: '{{ $('Hook').item }}'}`, { a: `={{ $('Hook').item }}` }],
    ['New lead: {{ $json.name }}', '=New lead: {{ $json.name }}'],
    ['{{ f({\n        a: 1,\n      }) }}', '={{ f({\n        a: 1,\n      }) }}'],
    ['{{ a\n        + b }}', '={{ a\n        + b }}'],
    ['={{ f({\n  a: 1 }) }}', '={{ f({\n  a: 1 }) }}'],
    ['Done:', 'Done:'],
    ['#general', '#general'],
    ['Order #5 left # a comment', 'Order #5 left'],
    ['"quoted" #comment', 'quoted'],
    ['*/5 * * * *', '*/5 * * * *'],
    ['* * * * *', '* * * * *'],
    ['*bold*', '*bold*'],
    ['@channel look', '@channel look'],
    ['[Alert] disk full', '[Alert] disk full'],
    ['"Hello" she said', '"Hello" she said'],
    ['!important', '!important'],
    ['+15551234567', '+15551234567'],
    ['01234', '01234'],
    ['123456789012345678901', '123456789012345678901'],
    ['-1.5', -1.5],
    ["!literal '{{ name }}'", '{{ name }}'],
  ])('%s', async (written, value) => {
    expect(await readBack(written)).toEqual(value)
  })

  test.each([
    ['{a: Hello, world}', /line 4:24: "world" has no value.*comma/],
    ['"never closed', /line \d+:\d+: Missing closing "quote/],
    ['{a: New lead: x}', /line 4:\d+: .*quote text that holds ": "/],
  ])('%s is refused', async (written, message) => {
    await expect(readBack(written)).rejects.toThrow(message)
  })

  test('aliases and merges are followed', async () => {
    const { nodes } = await compile('nodes:\n  A: {acme.thing: &p {a: 1, b: 2}}\n  B: {acme.thing: {<<: *p, b: 3}}')
    expect(nodes[1].parameters).toEqual({ a: 1, b: 3 })
  })
})

describe('places', () => {
  test('every mistake in a draft is told at once, with its line and column', async () => {
    const { problems, workflow } = await read(`nodes:
  Check:
    if: {conditions: nonsense}
  Ask: {agent: {}, model: Nobody}
  Ask: noOp
  Odd: slak
links:
  - Check.maybe -> Odd
  - Check.true -> ask
`)
    expect(problems.map(({ line, column, message }) => `${line}:${column} ${message}`)).toEqual([
      expect.stringMatching(/^5:3 "Ask" is written twice/),
      expect.stringMatching(/^3:22 "nonsense" is no condition/),
      expect.stringMatching(/^4:27 There is no node "Nobody"/),
      expect.stringMatching(/^8:5 "Check" has no output "maybe". It has: true, false/),
      expect.stringMatching(/^9:5 There is no node "ask". Did you mean "Ask"/),
    ])
    expect(workflow.nodes[2].type).toBe('n8n-nodes-base.slak')
  })

  test('a path in the workflow leads to its text', async () => {
    const source = await read(`Look:\n\`\`\`yaml\n${draft}\`\`\``)
    expect(source.locate('Fetch', ['parameters', 'url'])).toEqual({ line: 9, column: 12, endLine: 9, endColumn: 52 })
    expect(source.locate('Fetch', ['type'])).toMatchObject({ line: 8, column: 5 })
    expect(source.locate(undefined, ['nodes', 0, 'parameters', 'path'])).toMatchObject({ line: 6, column: 21 })
    expect(source.locate(undefined, ['connections', 'Hook', 'main', 0, 0])).toMatchObject({ line: 11, column: 3 })
    const json = await read(JSON.stringify({ data: exported }, null, 2))
    expect(json.locate('Start', ['typeVersion'])).toMatchObject({ line: 9, column: 24 })
  })
})

describe('limits', () => {
  const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n')
  const cycle = { nodes: [] }
  cycle.nodes.push(cycle)
  test.each([
    ['aliases that multiply', `a0: &a0 [x]\n${bomb}`, 'aliases'],
    ['an alias inside itself', 'a: &a [*a]\n', 'levels deep'],
    ['deep YAML', `nodes: ${'['.repeat(50_000)}`, 'levels deep'],
    ['deep JSON', `{"nodes":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'levels deep'],
    ['an object inside itself', cycle, 'levels deep'],
    ['a huge draft', `nodes:\n${'# filler\n'.repeat(600_000)}`, 'over 4 MiB'],
  ])('%s', async (_, input, message) => {
    await expect(read(input)).rejects.toMatchObject({ code: 'limit', message: expect.stringContaining(message) })
  })
})

test('compile and draft turn a file into each other', async () => {
  const cwd = folder({ 'greet.yaml': draft, 'bad.yaml': draft.replace('-> Fetch', '-> Fecth') })
  const { stdout } = await cli(['compile', 'greet.yaml'], { cwd })
  const back = await cli(['draft', join(folder({ 'greet.json': stdout }), 'greet.json')])
  expect(await compile(back.stdout)).toEqual(JSON.parse(stdout))
  expect(await cli(['compile', 'bad.yaml'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('bad.yaml:9:3: There is no node "Fecth"'),
  })
})
