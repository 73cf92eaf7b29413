import { describe, expect, test } from 'vitest'
import { catalog } from '../../../../test/catalog.ts'
import { app } from '../../../../test/harness.ts'
import { realN8n } from '../../../../test/n8n.ts'
import { flow, node } from '../../../../test/rules.ts'
import { analyse, checkWorkflow } from '../check.ts'
import { flowOf } from './flow.ts'

const n8n = await realN8n()
const body = {
  word: 'Hi',
  day: '2024-03-01',
  rows: [
    { n: 1, 'a b': 'x' },
    { n: 2, 'a b': 'y' },
  ],
}
const hook = node('webhook', { path: 'p', httpMethod: 'POST' })
const assignments = (fields) => ({
  assignments: Object.entries(fields).map(([name, value]) => ({ name, value, type: 'string' })),
})
const trial = (workflow) => app(n8n.options).invoke('workflow_trial', { workflow, input: { body } })

test('the fields that are inferred for a node are those that n8n gives', async () => {
  const producers = {
    Dotted: node('set', { assignments: assignments({ 'a.b': 1, "['c.d']": 2 }) }),
    Kept: node('set', {
      assignments: assignments({ z: 1 }),
      includeOtherFields: true,
      include: 'except',
      excludeFields: 'n',
    }),
    Selected: node('set', { includeOtherFields: true, include: 'selected', includeFields: 'n' }),
    Raw: node('set', { mode: 'raw', jsonOutput: '={ "k": {{ $json.n }}, "t": "{{ $json.n }}" }' }),
    Old: node('set@2', { values: { string: [{ name: 's', value: 'v' }] } }),
    All: node('aggregate', { aggregate: 'aggregateAllItemData' }),
    Each: node('aggregate', { fieldsToAggregate: { fieldToAggregate: [{ fieldToAggregate: 'n' }] } }),
    Totals: node('summarize', {
      fieldsToSplitBy: 'a b',
      fieldsToSummarize: {
        values: [{ field: 'n' }, { field: 'n', aggregation: 'countUnique' }, { field: 'n', aggregation: 'append' }],
      },
    }),
    Split: node('splitOut', {
      fieldToSplitOut: 'n',
      include: 'allOtherFields',
      options: { destinationFieldName: 'm' },
    }),
    Table: node('html', { operation: 'convertToHtmlTable' }),
    Marked: node('markdown', { mode: 'markdownToHtml', markdown: '*a*' }),
    Hashed: node('crypto', { action: 'hash', value: 'a' }),
    Sorted: node('sort', { sortFieldsUi: { sortField: [{ fieldName: 'n' }] } }),
  }
  const Rows = node('code', { jsCode: "return $json.body.rows.map((row) => ({ n: row.n, 'a b': row['a b'] }))" })
  const workflow = flow(
    { Hook: hook, Rows, ...producers },
    'Hook > Rows',
    ...Object.keys(producers).map((name) => `Rows > ${name}`),
  )

  const { steps, error } = await trial(workflow)
  expect(error).toBeUndefined()
  const analysis = analyse(workflow, catalog)
  const inferred = (name) => [...flowOf(analysis).output(analysis.byName.get(name)).fields.keys()].sort()
  const given = (name) =>
    Object.keys(JSON.parse(JSON.stringify(steps.find((step) => step.node === name).sample))).sort()
  for (const name of ['Rows', ...Object.keys(producers)]) expect([name, inferred(name)]).toEqual([name, given(name)])
})

test('an expression draws an error just where n8n makes nothing of it', async () => {
  const expressions = [
    '$json.body.word.toSnakeCase()',
    '$json.body.rows.pluck("n").sum()',
    '$json.body.day.toDateTime().toFormat("y")',
    '$("Hook").first().json.body.word',
    '$if(true, $workflow.name, $execution.id)',
    '$json.word',
    '$json.body.word.toUppercase()',
    '$json.body.day.toFormat("y")',
    '$now.toISOString()',
    '$("Hook").json.body',
    '$input.first().body',
    '$workflow.title',
    'Buffer.from("a")',
    'new URL("https://example.com").host',
  ]
  const reading = (list) =>
    flow({
      Hook: hook,
      Read: node('set', {
        assignments: assignments(Object.fromEntries(list.map((each, at) => [`v${at}`, `={{ ${each} }}`]))),
      }),
    })
  const { empty } = await trial(reading(expressions))
  const refused = expressions.filter((each) =>
    checkWorkflow(reading([each]), catalog).some(({ severity }) => severity === 'error'),
  )
  expect(refused).toHaveLength(9)
  expect(empty.map(({ expression }) => expression.trim()).sort()).toEqual(refused.sort())
})

describe('Code draws an error just where n8n fails it', () => {
  test.each([
    ['return { error: "x", a: 1 }', 'runOnceForAllItems', false],
    ['return [{ error: "x", a: 1 }]', 'runOnceForAllItems', true],
    ['return [{ json: [1] }]', 'runOnceForAllItems', true],
    ['return { a: $json.body.word.isEmpty() }', 'runOnceForAllItems', true],
    ['return { json: {}, a: 1 }', 'runOnceForEachItem', false],
    ['return [{ a: 1 }]', 'runOnceForEachItem', true],
  ])('%s', async (jsCode, mode, fails) => {
    const workflow = flow({ Hook: hook, Code: node('code', { jsCode, mode }) })
    expect(checkWorkflow(workflow, catalog).some(({ severity }) => severity === 'error')).toBe(fails)
    expect((await trial(workflow)).ok).toBe(!fails)
  })
})
