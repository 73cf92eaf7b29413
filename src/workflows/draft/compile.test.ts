import { describe, expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { linksOf } from '../workflow.ts'
import { compileDraft } from './compile.ts'
import { writeNode } from './write.ts'
import { parseYaml } from './yaml.ts'

function compile(text) {
  const parsed = parseYaml(text)
  const { workflow, problems } = compileDraft(parsed.value, catalog)
  expect([...parsed.problems, ...problems]).toEqual([])
  return workflow
}

/** Compiles one node, and checks that what the writer makes of it compiles to the same. */
function nodeOf(written) {
  const [node] = compile(`nodes:\n  A: ${written}`).nodes
  expect(compile(`nodes:\n${writeNode(node, catalog).replace(/^/gm, '  ')}`).nodes[0]).toEqual(node)
  return node
}

describe('conditions', () => {
  const filterOf = (written) => nodeOf(`{if: {conditions: ${written}}}`).parameters.conditions
  test.each([
    ['{{ $json.a }} > 5', 'number.gt', 5],
    ['{{ $json.a }} == paid', 'string.equals', 'paid'],
    ['{{ $json.a }} == "5"', 'string.equals', '5'],
    ['{{ $json.a }} != 5', 'number.notEquals', 5],
    ['{{ $json.a }} === true', 'boolean.equals', true],
    ['{{ $json.a }} contains 5', 'string.contains', '5'],
    ['{{ $json.a }} startsWith {{ $json.b }}', 'string.startsWith', '={{ $json.b }}'],
    ['{{ $json.a }} array.contains x', 'array.contains', 'x'],
    ['{{ $json.a }} lengthGt 2', 'array.lengthGt', 2],
    ['{{ $json.a }} >= 2024-01-01', 'dateTime.afterOrEquals', '2024-01-01'],
    ['{{ $json.a }} < {{ $now }}', 'dateTime.before', '={{ $now }}'],
    ['{{ $json.a }} object.notEmpty', 'object.notEmpty', ''],
    ['{{ $json.a }}', 'boolean.true', ''],
  ])('%s', (text, operator, rightValue) => {
    const [type, operation] = operator.split('.')
    expect(filterOf(`'${text}'`).conditions).toMatchObject([
      { leftValue: '={{ $json.a }}', operator: { type, operation }, rightValue },
    ])
  })

  test('lists are joined by and, unless they say otherwise', () => {
    expect(filterOf('["{{ a }}", "{{ b }}"]')).toMatchObject({ combinator: 'and', conditions: { length: 2 } })
    expect(filterOf('{any: ["{{ a }}", "{{ b }}"]}').combinator).toBe('or')
    expect(filterOf('"{{ a }} > 1 || {{ b }} < 2"')).toEqual(filterOf('{any: ["{{ a }} > 1", "{{ b }} < 2"]}'))
  })

  test("the options follow the node's version and settings", () => {
    const node = nodeOf('{if@2.2: {conditions: "{{ a }}", looseTypeValidation: true, options: {ignoreCase: true}}}')
    expect(node.parameters.conditions.options).toMatchObject({
      version: 2,
      typeValidation: 'loose',
      caseSensitive: false,
    })
  })
})

test('Set fields take their type from the value, the syntax or the key', () => {
  const { assignments } = nodeOf(`{set: {assignments: {
    a: 1, b: true, c: [1], d: "{{ $json.x }}", e (number): "{{ $json.x }}", f: "{{ $json.x * 2 }}", g: "{{ x > 1 }}"}}}`).parameters
  expect(assignments.assignments.map(({ name, type }) => `${name} ${type}`).join()).toBe(
    'a number,b boolean,c array,d string,e number,f number,g boolean',
  )
})

test.each([
  ['"#sales"', { mode: 'name', value: '#sales' }],
  ['C0122KQ70S7E', { mode: 'id', value: 'C0122KQ70S7E' }],
  ['"{{ $json.channel }}"', { mode: 'id', value: '={{ $json.channel }}' }],
  ['"https://app.slack.com/client/T1/C22"', { mode: 'url' }],
  ['{list: C1, label: sales}', { mode: 'list', value: 'C1', cachedResultName: 'sales' }],
])('the locator %s', (written, locator) => {
  expect(nodeOf(`{slack: {channelId: ${written}}}`).parameters).toMatchObject({
    select: 'channel',
    channelId: { __rl: true, ...locator },
  })
})

test('columns are a map', () => {
  const { columns } = nodeOf(
    '{googleSheets: {operation: update, columns: {id: 1, Name: x, matchingColumns: id}}}',
  ).parameters
  expect(columns).toMatchObject({
    mappingMode: 'defineBelow',
    value: { id: 1, Name: 'x' },
    matchingColumns: ['id'],
    schema: [{ id: 'id' }, { id: 'Name' }],
  })
})

test('a parameter implies the switches that show it, unless they are written', () => {
  expect(nodeOf('{httpRequest: {headerParameters: {X-Id: a}, jsonBody: {a: 1}}}').parameters).toEqual({
    sendHeaders: true,
    headerParameters: { parameters: [{ name: 'X-Id', value: 'a' }] },
    sendBody: true,
    specifyBody: 'json',
    jsonBody: '{\n  "a": 1\n}',
  })
  expect(nodeOf('{respondToWebhook: {responseBody: {ok: true}}}').parameters.respondWith).toBe('json')
  expect(nodeOf('{scheduleTrigger: {rule: {hoursInterval: 2}}}').parameters.rule).toEqual({
    interval: [{ field: 'hours', hoursInterval: 2 }],
  })
  const [off] = compile('nodes: {A: {httpRequest: {sendBody: false, jsonBody: x}}}').nodes
  expect(off.parameters).toEqual({ sendBody: false, jsonBody: 'x' })
})

test("an agent's text is its prompt, and its sub-nodes may be written in place", () => {
  const { nodes, connections } = compile(
    'nodes: {Ask: {agent: {text: Why}, model: lmChatOpenAi, tools: [{toolCode: "return 1"}]}}',
  )
  expect(nodes.map(({ parameters }) => parameters)).toEqual([
    { promptType: 'define', text: 'Why' },
    {},
    { jsCode: 'return 1' },
  ])
  expect(Object.keys(connections)).toEqual(['OpenAI Chat Model', 'Code Tool'])
})

test('Code and SQL keep their braces as text', () => {
  expect(nodeOf('{code: {jsCode: "return `{{ a }}`"}}').parameters.jsCode).toBe('return `{{ a }}`')
  expect(nodeOf('{postgres: {operation: executeQuery, query: "SELECT {{ 1 }}"}}').parameters.query).toBe(
    'SELECT {{ 1 }}',
  )
})

test('a credential takes its type from the node, wherever it is written', () => {
  expect(nodeOf('{slack: {}, credential: Team}').credentials).toEqual({ slackApi: { name: 'Team' } })
  expect(nodeOf('{slack: {authentication: oAuth2, credential: Team, retryOnFail: true}}')).toMatchObject({
    credentials: { slackOAuth2Api: { name: 'Team' } },
    retryOnFail: true,
  })
})

test('a parameter named type is no node type', () => {
  expect(nodeOf('{sort: {type: random}}')).toMatchObject({
    type: 'n8n-nodes-base.sort',
    parameters: { type: 'random' },
  })
})

test('links name outputs and inputs, and sub-nodes attach by name', () => {
  const { nodes, connections } = compile(`nodes:
  Kind: {switch: {rules: [{conditions: "{{ a }}", outputKey: big one}, {conditions: "{{ b }}", outputKey: "404"}]}}
  "Step 1: a, b": httpRequest
  Merge: merge
  Ask: {agent: {}, model: GPT, outputParser: Shape}
  GPT: lmChatOpenAi
  Shape: outputParserStructured
  Sum: toolCalculator
links:
  - Kind.big one -> Step 1: a, b.error -> Merge.input2
  - Kind.404 -> Merge, Ask
  - Kind (fallback) → Ask
  - Kind.fallback -> Ask
  - Sum -> Ask
`)
  expect(linksOf(connections).map((link) => Object.values(link).join('|'))).toEqual([
    'Kind|0|Step 1: a, b|0|main',
    'Kind|1|Merge|0|main',
    'Kind|1|Ask|0|main',
    'Kind|2|Ask|0|main',
    'Step 1: a, b|1|Merge|1|main',
    'Sum|0|Ask|0|ai_tool',
    'GPT|0|Ask|0|ai_languageModel',
    'Shape|0|Ask|0|ai_outputParser',
  ])
  expect(nodes[0].parameters.options.fallbackOutput).toBe('extra')
  expect(nodes[1].onError).toBe('continueErrorOutput')
  expect(nodes[3].parameters.hasOutputParser).toBe(true)
})

test('a chain keeps to a row, branches stand one under another and sub-nodes under their agent', () => {
  const { nodes } = compile(`nodes: {A: noOp, If: if, B: {agent: {}, model: M}, C: noOp, D: noOp, M: lmChatOpenAi}
links: |
  A -> If.true -> B -> D
  If.false -> C -> D`)
  expect(Object.fromEntries(nodes.map(({ name, position }) => [name, position]))).toEqual({
    A: [0, 0],
    If: [224, 0],
    B: [448, 0],
    D: [768, 0],
    M: [448, 192],
    C: [448, 384],
  })
})
