import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { catalog } from '../../../test/catalog.ts'
import { connectionsOf, linksOf } from '../workflow.ts'
import { compileDraft, linkId } from './compile.ts'
import { writeDraft } from './write.ts'
import { parseYaml } from './yaml.ts'

function roundTrip(workflow) {
  const text = writeDraft(workflow, catalog)
  // Any YAML reader can open it.
  parse(text, { logLevel: 'error' })
  const parsed = parseYaml(text)
  const compiled = compileDraft(parsed.value, catalog)
  expect([...parsed.problems, ...compiled.problems], text).toEqual([])
  return compiled.workflow
}

const bits = [
  '{{',
  '}}',
  '{{ a }}',
  '=',
  ': ',
  ' #',
  '#',
  ',',
  '.',
  '->',
  '"',
  "'",
  '\\',
  '\n',
  ' ',
  '[',
  ']',
  '- ',
  '*',
  '!',
]
const awkward = fc
  .array(fc.constantFrom(...bits, 'a', 'true', '007', '1', 'input2', 'é', '\t', '\r'), { maxLength: 6 })
  .map((parts) => parts.join(''))
/** A key that opens braces and never closes them may pair up with its value's, and is then refused. */
const label = awkward.filter((text) => text.lastIndexOf('{{') <= text.lastIndexOf('}}'))
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    awkward,
    fc.constantFrom(null, true, false, 0, -1.5, 2 ** 60, 1e21),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(
      fc.constantFrom('a', 'name', 'value', 'mode', 'any', 'parameters', 'conditions', 'x: y'),
      tie('value'),
      { maxKeys: 3, noNullPrototype: true },
    ),
  ),
}))

const node = (name, type, parameters = {}, position = [0, 0]) => {
  const full = catalog.resolve(type) ?? type
  return { name, type: full, typeVersion: catalog.defaultVersion(full) ?? 1, position, parameters }
}
const workflowOf = (nodes, links = []) => ({
  name: 'W',
  nodes,
  connections: connectionsOf(links),
  settings: { executionOrder: 'v1' },
})

test('any value, however malformed for its parameter, comes back as it was stored', () => {
  const places = fc.constantFrom(
    ['acme.thing', 'anything'],
    ['httpRequest', 'url'],
    ['httpRequest', 'jsonBody'],
    ['httpRequest', 'headerParameters'],
    ['httpRequest', 'options'],
    ['httpRequest', 'onError'],
    ['code', 'jsCode'],
    ['if', 'conditions'],
    ['set', 'assignments'],
    ['switch', 'rules'],
    ['slack', 'channelId'],
    ['googleSheets', 'columns'],
    ['stickyNote', 'content'],
  )
  fc.assert(
    fc.property(places, value, ([type, name], stored) => {
      const given = node('A', type, { [name]: stored })
      const [back] = roundTrip(workflowOf([given])).nodes
      const usual = catalog.node(given.type)?.view({}).value(name)
      expect(name in back.parameters ? back.parameters : { [name]: usual }).toEqual(given.parameters)
    }),
    { numRuns: 1500 },
  )
})

test('conditions and Set fields come back whatever their text', () => {
  const operator = fc.constantFrom(
    { type: 'string', operation: 'equals' },
    { type: 'number', operation: 'gt' },
    { type: 'array', operation: 'contains', rightType: 'any' },
  )
  const condition = fc.record({ leftValue: fc.oneof(fc.constant('={{ a }}'), awkward), operator, rightValue: value })
  const field = fc.record({ name: label, value, type: fc.constantFrom('string', 'number', 'object') })
  fc.assert(
    fc.property(fc.array(condition, { maxLength: 2 }), fc.array(field, { maxLength: 3 }), (conditions, assignments) => {
      const nodes = [
        node('If', 'if', { conditions: { conditions } }),
        node('Set', 'set', { assignments: { assignments } }),
      ]
      const [check, set] = roundTrip(workflowOf(nodes)).nodes
      expect(check.parameters.conditions.conditions.map(({ id, ...rest }) => rest)).toEqual(conditions)
      expect(set.parameters.assignments.assignments.map(({ id, ...rest }) => rest)).toEqual(assignments)
    }),
    { numRuns: 500 },
  )
})

test('any graph keeps its links and the order of its branches, and no two nodes overlap', () => {
  const graph = fc.uniqueArray(label.filter(Boolean), { minLength: 1, maxLength: 8 }).chain((names) => {
    const end = fc.constantFrom(...names)
    const type = fc.constantFrom('main', 'main', 'main', 'ai_tool', 'ai_languageModel')
    return fc.record({
      names: fc.constant(names),
      types: fc.array(fc.constantFrom('if', 'noOp', 'acme.thing', 'lmChatOpenAi'), { minLength: 8 }),
      links: fc.uniqueArray(fc.record({ from: end, output: fc.nat(2), to: end, input: fc.nat(1), type }), {
        selector: linkId,
      }),
    })
  })
  const branches = ({ nodes, connections }, from) =>
    nodes
      .filter(({ name }) =>
        linksOf(connections).some((link) => link.type === 'main' && link.from === from && link.to === name),
      )
      .sort((a, b) => a.position[1] - b.position[1] || a.position[0] - b.position[0])
      .map(({ name }) => name)
  fc.assert(
    fc.property(graph, ({ names, types, links }) => {
      const given = workflowOf(
        names.map((name, at) => node(name, types[at], {}, [0, ((at * 5) % 8) * 100])),
        links,
      )
      const back = roundTrip(given)
      expect(linksOf(back.connections).map(linkId).sort()).toEqual(links.map(linkId).sort())
      for (const name of names) expect(branches(back, name)).toEqual(branches(given, name))
      expect(new Set(back.nodes.map(({ position }) => position.join())).size).toBe(names.length)
    }),
    { numRuns: 1000 },
  )
})

test('no text makes the reader crash', () => {
  const words = [
    'nodes:',
    'links:',
    'notes:',
    '\n',
    '\n  ',
    '\n    ',
    'A:',
    'if:',
    'set: ',
    'type: ',
    'model: ',
    '{',
    '}',
    '&x ',
    '*x',
  ]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...bits, ...words), { maxLength: 30, size: 'max' }), (parts) => {
      const { value, problems } = parseYaml(`nodes:\n  ${parts.join('')}`)
      expect(problems.every(({ start, end }) => start <= end)).toBe(true)
      expect(compileDraft(value, catalog).workflow.nodes).toBeInstanceOf(Array)
    }),
    { numRuns: 2000 },
  )
})

test('an old version and the old execution order are written out, and defaults are not', () => {
  const old = { ...node('Get', 'httpRequest', { method: 'GET', url: 'x', options: {} }), typeVersion: 4.1, id: 'a' }
  expect(writeDraft({ ...workflowOf([old]), settings: {} }, catalog)).toBe(
    'name: W\nsettings:\n  executionOrder: v0\nnodes:\n  Get: {httpRequest@4.1: {url: x}}\n',
  )
})
