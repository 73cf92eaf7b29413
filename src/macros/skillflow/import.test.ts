import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, folder } from '../../../test/harness.ts'
import { ledger, macroApp } from '../../../test/macros.ts'

const node = (id, args = {}, rest = {}) => ({
  id,
  kind: 'tool_call',
  server: 'ledger',
  tool: 'read',
  args_template: { id, ...args },
  ...rest,
})
const loop = (id, loop_config) => ({ id, kind: 'loop', tool: '', args_template: {}, loop_config })
const skill = (id, nodes, graph = {}, rest = {}) =>
  JSON.stringify({ id, name: id, description: id, inputs_schema: {}, graph: { nodes, ...graph }, ...rest })

async function imported(nodes, graph = {}) {
  const jig = macroApp()
  const { macros, failed } = await jig.invoke('macro_import', {
    path: join(folder({ 's.json': skill('s', nodes, graph) }), 's.json'),
  })
  expect([failed, macros[0].valid || macros[0].notes]).toEqual([[], true])
  return { ...jig, notes: macros[0].notes, run: (input) => jig.invoke('macro_run', { id: 's', input }) }
}

test('imports a data folder: servers, the current version of each skill, and sessions', async () => {
  const book = ledger()
  const log = (args, result_summary, status = 'success') => ({
    server: 'ledger',
    tool: 'read',
    args,
    result_summary,
    status,
    duration_ms: 1.5,
  })
  const data = folder({
    'registry/servers.json': JSON.stringify({
      servers: { ledger: { transport: 'stdio', config: { ...book.server, env: null } } },
    }),
    'skills/outer/meta.json': '\uFEFF{"version": 1}',
    'skills/outer/v0001.json': skill('outer', [
      {
        id: 'in',
        kind: 'skill_call',
        skill_id: 'stock.note',
        args_template: { sku: 'A7' },
        export_outputs: { got: '$.last' },
      },
    ]),
    'skills/outer/v0002.json': skill('outer', []),
    'skills/stock.note/meta.json': '{"version": 1}',
    'skills/stock.note/v0001.json': skill(
      'stock.note',
      [
        node(
          'find-part',
          { value: { title: '$inputs.sku', shelves: [{ row: 1 }, { row: 2 }] } },
          { export_outputs: { shelves: '$.structuredContent.value.shelves' } },
        ),
        loop('each', {
          type: 'for',
          collection_path: '$.outputs.shelves',
          iteration_var: 'shelf',
          body_nodes: ['note'],
        }),
        node(
          'note',
          { value: ['$loop.shelf.row', '@find-part.outputs.structuredContent.value.title', '{{ kept }}'] },
          { export_outputs: { last: '$.value' } },
        ),
      ],
      {
        edges: [{ from_node: 'find-part', to_node: 'each' }],
        concurrency: { mode: 'phased', phases: { p10: ['each'], p2: ['find-part'] } },
      },
      { inputs_schema: { type: 'object', properties: { sku: { type: 'string' } }, required: ['sku'] } },
    ),
    'skills/broken/meta.json': '{"version": 1}',
    'skills/broken/v0001.json': '{"id": "broken"}',
    'skills/unseen/v0001.json': skill('unseen', []),
    'sessions/s.json': JSON.stringify({
      id: 'session_1',
      started_at: '2026-01-05T10:00:00.000001',
      metadata: { name: 'tickets' },
      logs: [
        log({ id: 'a' }, { content: [{ type: 'text', text: '{"value":"TICKET-8841"}' }], structuredContent: null }),
        log({ id: 'b' }, {}, 'timeout'),
        log({ id: 'TICKET-8841' }, { content: [] }),
      ],
    }),
  })
  const env = { FLOWJIG_HOME: folder(), TZ: 'Asia/Tokyo' }
  const flowjig = (...args) => cli([...args, '--json'], { env })
  const first = await flowjig('macro', 'import', data)
  expect(first.status).toBe(1)
  expect(first.json).toMatchObject({
    macros: [
      { id: 'outer', valid: true },
      { id: 'stock_note', valid: true },
    ],
    recordings: ['session_1'],
    failed: [{ file: expect.stringContaining('broken'), message: expect.stringContaining('graph') }],
  })
  expect((await flowjig('macro', 'run', 'outer')).json.outputs).toEqual({ got: [2, 'A7', '{{ kept }}'] })
  expect(book.calls()).toEqual(['find-part', 'note', 'note'])
  expect((await flowjig('recording', 'show', 'tickets')).json.startedAt).toBe('2026-01-05T10:00:00.000Z')
  expect((await flowjig('macro', 'create', 'tickets')).json.macro.steps[1].args).toEqual({ id: '@read.outputs.value' })
  await flowjig('macro', 'import', data)
  expect((await flowjig('macro', 'get', 'outer')).json.version).toBe(1)
})

test.each([
  "$.status == 'success'",
  "{{ outputs.status == 'success' }}",
  "outputs['status'] == 'success' and len(inputs['status']) > 3",
  "outputs.get('status', 'x').startswith('succ') and inputs.get('other') is not None or $inputs.status == 'success'",
  "@first.outputs.value in ['success']",
  "args['got'] == 'success'",
])('takes one branch on the condition %s', async (condition) => {
  const conditional_config = {
    type: 'if_else',
    branches: [{ condition, nodes: ['yes', 'both'] }],
    default_branch: ['no', 'both'],
  }
  const { run, calls } = await imported([
    node('first', { value: '$inputs.status' }, { export_outputs: { status: '$.value' } }),
    { id: 'check', kind: 'conditional', args_template: { got: '@first.outputs.status' }, conditional_config },
    node('yes', {}, { export_outputs: { said: '$.value' }, depends_on: ['check'] }),
    node('no', {}, { export_outputs: { said: '$.value' } }),
    node('both'),
  ])
  expect((await run({ status: 'success' })).outputs.said).toBe('yes')
  expect((await run({ status: 'error' })).outputs.said).toBe('no')
  expect(calls()).toEqual(['first', 'yes', 'both', 'first', 'no', 'both'])
})

test('Python in a condition is parsed and never run', async () => {
  const { invoke } = macroApp()
  const branches = [{ condition: '[x for x in ().__class__.__bases__]', nodes: [] }]
  const path = folder({ 's.json': skill('s', [{ id: 'c', kind: 'conditional', conditional_config: { branches } }]) })
  expect((await invoke('macro_import', { path })).macros).toMatchObject([
    { valid: false, notes: [expect.stringContaining('cannot be read')] },
  ])
})

test('carries over transforms, while and range loops, and retries', async () => {
  const jinja = (expression) => ({ parameter_transform: { engine: 'jinja2', expression } })
  const { run, calls } = await imported([
    node('start', { value: 1 }, { export_outputs: { n: '$.value' } }),
    loop('more', { type: 'while', condition: "outputs['n'] < 3", body_nodes: ['add'] }),
    node(
      'add',
      {},
      { ...jinja('{"id": "{{ value.id | upper }}", "value": {{ loop.index + 2 }}}'), export_outputs: { n: '$.value' } },
    ),
    loop('twice', { type: 'for_range', range_start: 4, range_end: 8, range_step: 2, body_nodes: ['pick'] }),
    node(
      'pick',
      { inner: { id: '$loop.item' } },
      { parameter_transform: { engine: 'jsonpath', expression: '$.inner' } },
    ),
    node('flaky', { failures: 1 }, { error_strategy: 'retry', retry_config: { max_retries: 1, backoff_ms: 1 } }),
  ])
  expect(await run({})).toMatchObject({ status: 'success', outputs: { n: 3 } })
  expect(calls()).toEqual(['start', 'ADD', 'ADD', '4', '6', 'flaky', 'flaky'])
})

test('a secret in a skill becomes an input', async () => {
  const { home, notes, run } = await imported([node('a', { api_key: 'hunter2-hunter2' })])
  expect(readFileSync(join(home, 'macros', 's.yaml'), 'utf8')).not.toContain('hunter2')
  expect(notes).toEqual(['A secret in its arguments is now the input api_key.'])
  await expect(run({})).rejects.toThrow('api_key')
})
