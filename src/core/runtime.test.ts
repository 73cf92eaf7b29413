import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { localCaller, roles } from './caller.ts'
import { operation } from './operation.ts'
import { activity, Runtime } from './runtime.ts'
import { service } from './services.ts'

const declare = (name, more = {}) =>
  operation({
    name,
    description: '',
    input: z.object({ path: z.string().optional() }),
    output: z.any(),
    effect: 'write',
    handler: () => 'done',
    ...more,
  })

function setUp(operations, { granted = [], capability = {}, options = {} } = {}) {
  const seen = []
  const observe = (call) => seen.push(call)
  const runtime = new Runtime({
    capabilities: [{ toolset: 'admin', operations, observe, ...capability }],
    options,
    granted: () => granted,
  })
  const callOf = ({ ask, ...caller } = {}) => ({ caller: { ...localCaller('agent', 'test'), ...caller }, ask })
  const outcome = (name, caller, input) => runtime.invoke(name, input, callOf(caller)).catch(({ code }) => code)
  return { runtime, seen, callOf, outcome }
}

test('each role may call and see what its own and the lesser roles may', async () => {
  const operations = [
    declare('look', { effect: 'read' }),
    declare('run', { role: 'runner' }),
    declare('edit'),
    declare('rule', { role: 'admin' }),
  ]
  const { runtime, callOf, outcome } = setUp(operations)
  for (const [rank, role] of roles.entries()) {
    const outcomes = await Promise.all(operations.map(({ name }) => outcome(name, { role })))
    expect(outcomes).toEqual(operations.map((_, least) => (least <= rank ? 'done' : 'denied')))
    expect(await runtime.list(callOf({ role }))).toEqual(operations.slice(0, rank + 1))
  }
})

test('a nested call has its caller’s rights, and both calls are reported', async () => {
  const outer = declare('outer', { role: 'runner', handler: (_, context) => context.invoke('inner', {}) })
  const { seen, outcome } = setUp([outer, declare('inner')])
  expect(await outcome('outer', { role: 'runner' })).toBe('denied')
  expect(seen).toMatchObject([
    { operation: { name: 'inner' }, nested: true, error: { code: 'denied' } },
    { operation: { name: 'outer' }, nested: false },
  ])
})

test('a remote caller reaches neither the server’s files nor another workspace', async () => {
  const { outcome } = setUp([
    declare('file', { local: ({ path }) => Boolean(path) }),
    declare('other', { workspace: () => 'theirs' }),
  ])
  expect(await outcome('file', { remote: true }, { path: 'a' })).toBe('denied')
  expect(await outcome('file', { remote: true }, {})).toBe('done')
  expect(await outcome('other', { remote: true })).toBe('denied')
  expect(await outcome('other', { remote: true, workspace: 'theirs' })).toBe('done')
  expect(await outcome('other', { workspace: '../theirs' })).toBe('usage')
})

const yes = async () => true
test.each([
  ['an agent that cannot ask', {}, [], 'denied', 'denied'],
  ['an agent that is told no', { ask: async () => false }, [], 'denied', 'denied'],
  ['an agent that is told yes', { ask: yes }, [], 'done', 'done'],
  ['an agent with the grant', {}, ['delete'], 'done', 'denied'],
  ['a person', { kind: 'person' }, [], 'done', 'done'],
  ['a person’s macro', { kind: 'person', macro: 'm' }, [], 'done', 'denied'],
  ['an agent’s macro that is told yes', { macro: 'm', ask: yes }, [], 'done', 'denied'],
])('approvals for %s', async (_, caller, granted, grantable, personal) => {
  const operations = [
    declare('grantable', { approval: () => ({ question: 'Delete?', grant: 'delete' }) }),
    declare('personal', { approval: () => ({ question: 'Keep?' }) }),
  ]
  const { outcome } = setUp(operations, { granted })
  expect([await outcome('grantable', caller), await outcome('personal', caller)]).toEqual([grantable, personal])
})

test('a yes does not cover what changed while the person thought', async () => {
  let plan = 'A'
  const asked = []
  const ask = async (question) => {
    plan = 'B'
    return asked.push(question) === 1
  }
  const { outcome } = setUp([declare('approve', { approval: () => ({ question: `Plan ${plan}?` }) })])
  expect(await outcome('approve', { ask })).toBe('denied')
  expect(asked).toEqual(['Plan A?', 'Plan B?'])
})

test('wrong input, an unknown name and a crash each get their code, and no call stays in flight', async () => {
  const { runtime, outcome } = setUp([declare('crash', { handler: () => JSON.parse('{') })])
  expect([await outcome('crash', {}, { path: 1 }), await outcome('nothing'), await outcome('crash')]).toEqual([
    'usage',
    'not-found',
    'failed',
  ])
  expect(runtime.scope('default').use(activity).inFlight).toBe(0)
})

test('an observer that fails does not take the result with it', async () => {
  const logger = { warn: vi.fn() }
  const { outcome } = setUp([declare('edit')], { options: { logger }, capability: { observe: () => JSON.parse('{') } })
  expect(await outcome('edit')).toBe('done')
  expect(logger.warn).toHaveBeenCalledOnce()
})

test('a source cannot take the name of a declared operation', async () => {
  const [own, impostor] = [declare('edit'), declare('edit', { handler: () => 'impostor' })]
  const { runtime, callOf, outcome } = setUp([own], {
    capability: { source: { list: async () => [impostor], find: async () => impostor } },
  })
  expect(await runtime.list(callOf())).toEqual([own])
  expect(await outcome('edit')).toBe('done')
})

test('services are one to a workspace unless shared, and close latest first', async () => {
  const { runtime } = setUp([])
  const closed = []
  const make = (scope) => {
    scope.onClose(() => closed.push(scope.workspace))
    return {}
  }
  const [own, shared] = [service(make), service(make, { shared: true })]
  expect(runtime.scope('a').use(own)).not.toBe(runtime.scope('b').use(own))
  expect(runtime.scope('a').use(shared)).toBe(runtime.scope('b').use(shared))
  await runtime.close()
  expect(closed).toEqual(['default', 'b', 'a'])
})
