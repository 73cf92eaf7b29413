import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { formula } from './formula.ts'

const node = (name, version = undefined) => catalog.node(catalog.resolve(name), version)
const names = (ports) => ports?.map(({ type, displayName }) => displayName ?? type)

test.each([
  ['slack', 'n8n-nodes-base.slack'],
  ['HTTPREQUEST', 'n8n-nodes-base.httpRequest'],
  ['nodes-langchain.agent', '@n8n/n8n-nodes-langchain.agent'],
  ['gmailTool', 'n8n-nodes-base.gmailTool'],
  ['slackHitlTool', 'n8n-nodes-base.slackHitlTool'],
  ['code', 'n8n-nodes-base.code'],
  ['openAi', '@n8n/n8n-nodes-langchain.openAi'],
  ['constructor', undefined],
])('%s resolves to %s', (name, type) => expect(catalog.resolve(name)).toBe(type))

test('every short name leads back to its type', () => {
  expect(catalog.types.filter((type) => catalog.resolve(catalog.shortName(type)) !== type)).toEqual([])
  expect(catalog.types.length).toBeGreaterThan(800)
})

describe('what shows', () => {
  test('follows other parameters, their defaults and the version', () => {
    const http = node('httpRequest')
    expect(http.view({ jsonBody: '{}' }).property('jsonBody')).toBeUndefined()
    expect(http.view({ sendBody: true, specifyBody: 'json' }).property('jsonBody')).toMatchObject({ type: 'json' })
    expect(node('slack').view({ resource: 'channel' }).value('operation')).toBe('create')
    expect(node('set', 3.2).view({}).property('assignments')).toBeUndefined()
    expect(node('set', 3.4).view({}).property('assignments')).toBeDefined()
  })

  test('is filled in and pruned at every depth', () => {
    const given = { rule: { interval: [{ field: 'minutes', hoursInterval: 3 }] }, stray: 1 }
    expect(node('scheduleTrigger').view(given).resolved().rule).toEqual({
      interval: [{ field: 'minutes', minutesInterval: 5 }],
    })
  })

  test('decides the credentials', () => {
    const types = (name, parameters) =>
      node(name)
        .credentials(parameters)
        .map((slot) => slot.name)
    expect(types('slack', { authentication: 'oAuth2' })).toEqual(['slackOAuth2Api'])
    expect(types('httpRequest', { genericAuthType: 'httpHeaderAuth' })).toEqual([])
    expect(
      types('httpRequest', { authentication: 'genericCredentialType', genericAuthType: 'httpHeaderAuth' }),
    ).toEqual(['httpHeaderAuth'])
  })

  test('survives any parameters', () => {
    const keys = fc.constantFrom(
      'resource',
      'operation',
      'mode',
      'rules',
      'values',
      'options',
      'numberInputs',
      '__proto__',
    )
    const types = fc.constantFrom('slack', 'switch', 'merge', 'agent', 'textClassifier')
    fc.assert(
      fc.property(types, fc.object({ key: keys }), (name, parameters) => {
        const before = JSON.stringify(parameters)
        node(name).view(parameters).resolved()
        node(name).inputs(parameters)
        node(name).outputs(parameters)
        expect(JSON.stringify(parameters)).toBe(before)
      }),
    )
  })
})

describe('inputs and outputs', () => {
  test('come from the parameters', () => {
    const rules = { values: [{ renameOutput: true, outputKey: 'big' }, {}] }
    expect(names(node('switch').outputs({ rules, options: { fallbackOutput: 'extra' } }))).toEqual([
      'big',
      '1',
      'Fallback',
    ])
    expect(node('merge').inputs({ numberInputs: 4 })).toHaveLength(4)
    expect(names(node('agent').inputs({ hasOutputParser: true }))).toContain('Output Parser')
    expect(names(node('httpRequest').outputs({}, 'continueErrorOutput'))).toEqual(['Success', 'Error'])
    expect(names(node('gmailTool').outputs({}))).toEqual(['ai_tool'])
  })

  test('are unknown where an expression or an absurd number decides', () => {
    expect(node('switch').outputs({ mode: 'expression', numberOutputs: '={{ $json.n }}' })).toBeUndefined()
    expect(node('merge').inputs({ numberInputs: 1e9 })).toBeUndefined()
  })

  test('are known for every version of every node that n8n offers', () => {
    const nodes = catalog.types.flatMap((type) => catalog.versions(type).map((version) => catalog.node(type, version)))
    expect(nodes.filter((each) => !each.description.hidden && !(each.inputs({}) && each.outputs({})))).toEqual([])
  })

  test.each([
    'process.env',
    '[].constructor',
    '(() => 1).constructor("return 1")()',
    '((f) => f(f))((f) => f(f))',
    '(() => { while (true) {} })()',
    '(() => { Array.from = 1; return 1 })()',
    '"a".repeat(9)',
  ])('a formula cannot do %s', (code) => expect(formula(`={{ ${code} }}`)({})).toBeUndefined())

  test('a formula agrees with JavaScript', () => {
    const { code } = fc.letrec((tie) => {
      const pair = (write) => fc.tuple(tie('code'), tie('code')).map(([a, b]) => `(${write(a, b)})`)
      return {
        code: fc.oneof(
          { maxDepth: 4 },
          fc.constantFrom('0', '2', '""', '"a"', 'null', 'void 0', 'true', '$parameter.n', '$parameter.none?.deep'),
          ...['+', '===', '<', '&&', '||', '??'].map((operator) => pair((a, b) => `${a} ${operator} ${b}`)),
          pair((a, b) => `${a} ? !${b} : \`x\${${b}}\``),
          pair((a, b) => `[${a}, ...[${b}]].filter((x) => x).length`),
          pair((a, b) => `(({ x }) => { let y = x; if (${b}) y = 1; return y })({ x: ${a} })`),
        ),
      }
    })
    const $parameter = { n: 3 }
    fc.assert(
      fc.property(code, (text) => {
        expect(formula(`={{ ${text} }}`)({ $parameter })).toEqual(
          new Function('$parameter', `return ${text}`)($parameter),
        )
      }),
    )
  })
})

test('an output schema is that of the operation', () => {
  expect(node('slack').outputSchema({}).properties).toHaveProperty('message_timestamp')
  expect(node('slack').outputSchema({ resource: 'channel', operation: 'get' }).properties).toHaveProperty('is_archived')
  expect(node('slackTrigger').outputSchema({})).toBeUndefined()
})
