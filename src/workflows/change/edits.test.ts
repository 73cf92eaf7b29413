import { expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { compileDraft } from '../draft/compile.ts'
import { parseYaml } from '../draft/yaml.ts'
import { diffOf } from './diff.ts'
import { applyEdits } from './edits.ts'
import { mergeWorkflow } from './merge.ts'
import { renameNode } from './rename.ts'
import { tidy } from './tidy.ts'
import { excerptOf, outlineOf } from './views.ts'

const compile = (text) => compileDraft(parseYaml(text).value, catalog).workflow

const draft = `name: Orders
nodes:
  Hook: {webhook: {path: orders}}
  Kind: {switch: {rules: [{conditions: "{{ $json.a }} > 1", outputKey: big}]}}
  Tell: {slack: {channelId: {list: C1, label: sales}, text: Hi}, credential: Team, notes: Keep me}
  Ask: {agent: {text: Why}, model: GPT}
  GPT: lmChatOpenAi
links: |
  Hook -> Kind.big -> Tell -> Ask`

function stored() {
  const workflow = compile(draft)
  for (const node of workflow.nodes) node.id = `id-${node.name}`
  workflow.nodes[0].webhookId = 'hook-1'
  workflow.nodes[2].credentials.slackApi.id = '7'
  workflow.nodes[2].parameters.channelId.cachedResultUrl = 'https://example.com/C1'
  workflow.nodes[2].parameters.operation = 'post'
  return workflow
}

const edited = (...edits) => tidy(stored(), applyEdits(stored(), edits, catalog))

test.each([
  [{ node: 'Tell', set: { text: '{{ $json.a }}' } }, '~ Tell text: "Hi" → "{{ $json.a }}"'],
  [{ node: 'Tell', set: { 'otherOptions.mrkdwn': false } }, '~ Tell otherOptions.mrkdwn: (unset) → false'],
  [
    { node: 'Tell', set: { retryOnFail: true, notes: null } },
    '~ Tell notes: "Keep me" → (unset)\n~ Tell retryOnFail: (unset) → true',
  ],
  [{ node: 'Tell', set: { credential: 'Other' } }, '~ Tell credential: "Team" → "Other"'],
  [
    { node: 'Kind', set: { 'rules.conditions': '{{ $json.a }} > 2' } },
    '~ Kind rules.conditions: "{{ $json.a }} > 1" → "{{ $json.a }} > 2"',
  ],
  [{ node: 'Kind', set: { 'rules[0].outputKey': 'large' } }, '~ Kind rules.outputKey: "big" → "large"'],
  [
    { node: 'Kind', set: { 'parameters.rules.values[0].conditions.conditions[0].rightValue': 2 } },
    '~ Kind rules.conditions: "{{ $json.a }} > 1" → "{{ $json.a }} > 2"',
  ],
  [
    { set: { name: 'New', settings: { timezone: 'UTC' } } },
    '~ name: "Orders" → "New"\n~ settings.timezone: (unset) → "UTC"',
  ],
  [{ add: { End: 'noOp' }, link: 'Ask -> End' }, '+ End: noOp\n+ Ask -> End'],
  [{ add: 'Claude: lmChatAnthropic', node: undefined }, '+ Claude: lmChatAnthropic'],
  [{ remove: 'Tell' }, '- Tell: slack\n- Kind -> Tell\n- Tell -> Ask'],
  [{ unlink: 'Kind -> Tell' }, '- Kind -> Tell'],
  [{ link: 'Tell.error -> Ask' }, '~ Tell onError: (unset) → "continueErrorOutput"\n+ Tell.error -> Ask'],
  [{ rename: 'Kind', to: 'Sort' }, '~ Sort name: "Kind" → "Sort"'],
])('%j', (edit, diff) => {
  expect(diffOf(stored(), edited(edit), catalog)).toBe(diff)
})

test.each([
  [{}, 'It does nothing'],
  [{ rename: 'Kind', to: 'Tell' }, 'already a node "Tell"'],
  [{ add: { Tell: 'noOp' } }, 'already a node "Tell"'],
  [{ unlink: 'Hook -> Ask' }, 'no such link'],
  [{ link: 'Hook' }, 'is no link'],
  [{ node: 'Tell', set: { 'text.deep': 1 } }, 'reaches into a plain value'],
  [{ node: 'Kind', set: { 'rules[5].outputKey': 'x' } }, 'past the end'],
  [{ set: { text: 'x' } }, 'Without "node"'],
])('%j is refused', (edit, message) => {
  expect(() => edited(edit)).toThrow(message)
})

test('setting one parameter keeps the ids, labels and stated defaults beside it', () => {
  const expected = stored()
  expected.nodes[2].parameters.text = 'Bye'
  expect(edited({ node: 'Tell', set: { text: 'Bye' } })).toEqual(expected)
})

test('a replaced node keeps its place, id, notes, credential and links', () => {
  const { nodes, connections } = edited({ replace: { Tell: { slack: { channelId: '#ops', text: 'Bye' } } } })
  const { parameters, ...kept } = stored().nodes[2]
  expect(nodes[2]).toMatchObject(kept)
  expect(nodes[2].parameters.channelId).toEqual({ __rl: true, mode: 'name', value: '#ops' })
  expect(connections).toEqual(stored().connections)
})

test('a new node stands beside its source, on no other, and a new model takes the place of the old', () => {
  const { nodes, connections } = edited(
    { add: { Log: 'noOp', Claude: 'lmChatAnthropic' }, link: 'Kind.big -> Log' },
    { node: 'Ask', set: { model: 'Claude' } },
  )
  const [x, y] = nodes[2].position
  expect(nodes[5].position).toEqual([x, y + 192])
  expect(Object.keys(connections).filter((name) => connections[name].ai_languageModel)).toEqual(['Claude'])
})

test('a trigger that a new draft renames keeps its webhook id', () => {
  const merged = mergeWorkflow(stored(), compile(draft.replaceAll('Hook', 'In')), catalog)
  expect(merged.nodes[0]).toMatchObject({ name: 'In', id: 'id-Hook', webhookId: 'hook-1' })
  expect(merged.nodes.slice(1)).toEqual(stored().nodes.slice(1))
})

test('a node of the same type under a new name gets the credential only if it sends to the same address', () => {
  const calls = (name, url, more = '') =>
    compile(`nodes:\n  ${name}: {httpRequest: {url: "${url}", genericAuthType: httpHeaderAuth}${more}}`)
  const old = calls('Crm', 'https://crm.example.com', ', credential: Key')
  const keysOf = (next) => mergeWorkflow(old, next, catalog).nodes[0].credentials
  expect(keysOf(calls('Renamed', 'https://crm.example.com'))).toEqual({ httpHeaderAuth: { name: 'Key' } })
  expect(keysOf(calls('Other', 'https://other.example.com'))).toBeUndefined()
})

test('a literal with braces is set as text', () => {
  const [{ parameters }] = compile('nodes:\n  A: {set: {assignments: {a: !literal "{{ 1 }}"}}}').nodes
  expect(parameters.assignments.assignments).toMatchObject([{ value: '{{ 1 }}', type: 'string' }])
})

test('a rename reaches expressions, Code, SQL and Python, and leaves mere mentions', () => {
  const parameters = {
    deep: [{ text: `=$('A') {{ $('A').item }} {{ $node.A.json }} {{ "$('A')" }}` }],
    literal: `{{ $('A') }}`,
    jsCode: `// $('A')\nreturn $items("A")`,
    query: `SELECT {{ $('A').item.json.id }}`,
    pythonCode: `return _('A').all() + _('AB').all()`,
  }
  const renamed = renameNode({ nodes: [{ name: 'A', parameters }], connections: {}, pinData: { A: [] } }, 'A', "B's")
  expect(renamed.pinData).toEqual({ "B's": [] })
  expect(renamed.nodes[0].parameters).toEqual({
    deep: [{ text: `=$('A') {{ $('B\\'s').item }} {{ $node['B\\'s'].json }} {{ "$('A')" }}` }],
    literal: `{{ $('A') }}`,
    jsCode: `// $('A')\nreturn $items("B's")`,
    query: `SELECT {{ $('B\\'s').item.json.id }}`,
    pythonCode: `return _("B's").all() + _('AB').all()`,
  })
})

test('a diff of Code shows the lines that changed', () => {
  const withCode = (jsCode) => ({
    nodes: [{ ...compile('nodes: {A: code}').nodes[0], parameters: { jsCode } }],
    connections: {},
  })
  expect(diffOf(withCode('a\nb\nc\nd'), withCode('a\nb\nc\ne'), catalog)).toBe('~ A jsCode:\n     c\n    -d\n    +e')
})

test('the outline and an excerpt are short', () => {
  expect(outlineOf(stored(), catalog)).toBe(
    'Outline of Orders\nHook: webhook\nKind: switch\nTell: slack message.post\nAsk: agent, using GPT\nGPT: lmChatOpenAi\n\nHook -> Kind -> Tell -> Ask',
  )
  expect(excerptOf(stored(), ['Ask'], catalog)).toBe(
    'excerpt:\n  Ask: {agent: {text: Why}, model: GPT}\nlinks: |\n  Tell -> Ask\n',
  )
})
