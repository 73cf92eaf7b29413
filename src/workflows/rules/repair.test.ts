import fc from 'fast-check'
import { expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { flow, node, single } from '../../../test/rules.ts'
import { checkWorkflow } from './check.ts'
import { issueSchema, unchecked } from './issue.ts'
import { rules } from './list.ts'
import { repairWorkflow } from './repair.ts'

const pick = (value) => ({ __rl: true, mode: 'id', value })
const conditions = {
  combinator: 'and',
  conditions: [{ leftValue: '={{ $json.body.n }}', operator: { type: 'number', operation: 'gt' }, rightValue: 1 }],
}
const sound = flow(
  {
    Hook: node('webhook', { path: 'p', httpMethod: 'POST', responseMode: 'responseNode' }, { id: 'h' }),
    Clock: node('scheduleTrigger', { rule: { interval: [{ field: 'cronExpression', expression: '0 9 * * *' }] } }),
    Route: node('switch', { rules: { values: [{ conditions }] }, options: { fallbackOutput: 'extra' } }),
    Fields: node('set', {
      assignments: { assignments: [{ name: 'id', type: 'number', value: '={{ $json.body.n }}' }] },
    }),
    Loop: node('splitInBatches', { batchSize: 2 }),
    Call: node(
      'httpRequest',
      {
        method: 'POST',
        url: '=https://example.com/{{ $json.id }}',
        sendHeaders: true,
        headerParameters: { parameters: [{ name: 'Accept', value: 'text/csv' }] },
        sendBody: true,
        specifyBody: 'json',
        jsonBody: '={"id": {{ $json.id }}}',
        options: { timeout: 900 },
      },
      { retryOnFail: true, maxTries: 3 },
    ),
    Each: node('code', { mode: 'runOnceForEachItem', jsCode: 'return { done: true }' }),
    Agent: node('agent', { promptType: 'define', text: 'Say hello' }),
    Model: node('lmChatOpenAi', { model: pick('gpt-4.1') }, { credentials: { openAiApi: { name: 'Key' } } }),
    Merge: node('merge', { numberInputs: 4 }),
    Respond: node('respondToWebhook'),
    Sheet: node('googleSheets', {
      operation: 'update',
      documentId: pick('abc'),
      sheetName: pick('0'),
      columns: { mappingMode: 'defineBelow', value: { id: 1 }, matchingColumns: ['id'], schema: [{ id: 'id' }] },
    }),
  },
  'Hook > Route > Fields > Loop:1 > Call > Each > Loop > Merge > Respond',
  'Route:1 > Agent > Merge:1',
  'Fields > Merge:2',
  'Hook > Merge:3',
  'Model ai_languageModel> Agent',
  'Clock > Sheet',
)

test('a sound workflow draws nothing, and repair leaves it as it is', () => {
  expect(repairWorkflow(sound, catalog)).toEqual({ workflow: sound, fixes: [], issues: [] })
})

test('each rule has an id of its own and a description', () => {
  expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length)
  expect(rules.filter(({ description }) => !description.endsWith('.'))).toEqual([])
})

test('one fix leads to the next', () => {
  const broken = single(
    'noOp',
    { send_headers: 'true', headerParameters: [{ Name: 'a' }] },
    { type: 'httpRequest', typeVersion: '4.2' },
  )
  const mended = single('httpRequest@4.2', { sendHeaders: true, headerParameters: { parameters: [{ name: 'a' }] } })
  expect(repairWorkflow(broken, catalog).workflow).toEqual(mended)
})

test('two keys that could each be the right one are both left', () => {
  expect(repairWorkflow(single('code', { js_code: 'a', JSCode: 'b' }), catalog).fixes).toEqual([])
})

test('a rule that is switched off neither reports nor repairs', () => {
  const workflow = single('limit', { max_items: 2 })
  expect(repairWorkflow(workflow, catalog, { off: ['unknown-parameter'] })).toEqual({ workflow, fixes: [], issues: [] })
})

test('a message never repeats a secret', () => {
  const [{ message }] = checkWorkflow(single('limit', { maxItems: `ghp_${'a1B2'.repeat(9)}` }), catalog)
  expect(message).toContain('[redacted]')
})

test('a value that breaks one rule costs no other findings', () => {
  const workflow = flow({
    Merge: node('merge', { mode: 'zip' }),
    Next: node('set', { mode: 'raw', jsonOutput: '={{ $json.a }}' }),
  })
  Object.defineProperty(workflow.nodes[1], 'position', { get: () => JSON.parse('') })
  expect(checkWorkflow(workflow, catalog).map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(['invalid-choice', 'trigger-missing', unchecked]),
  )
})

function places(holder) {
  return Object.keys(holder).flatMap((key) => [
    [holder, key],
    ...(typeof holder[key] === 'object' && holder[key] ? places(holder[key]) : []),
  ])
}

const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true })
const odd = fc.constantFrom(
  '__proto__',
  'constructor',
  'toString',
  '',
  '=',
  '={{',
  'Hook',
  'main',
  'h',
  -1,
  1.5,
  1e9,
  null,
  [],
  {},
  [[]],
  [null],
)
const damages = [
  (holder, key, junk) => put(holder, key, structuredClone(junk)),
  (holder, key) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]),
  (holder, key) => put(holder, key, [holder[key]]),
  (holder, key) => put(holder, key, Object.values(holder[key] ?? {})[0] ?? null),
  (holder, key) => put(holder, key, JSON.stringify(holder[key]).replace(/^"|"$/g, '').toUpperCase()),
  (holder, key, junk) => {
    if (Array.isArray(holder)) return holder.reverse()
    put(holder, typeof junk === 'string' ? junk : `${key.toUpperCase()}_`, structuredClone(holder[key]))
    if (junk !== key) delete holder[key]
  },
]
const damaged = fc
  .array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...damages), fc.oneof(odd, fc.jsonValue({ maxDepth: 1 }))), {
    minLength: 1,
    maxLength: 5,
  })
  .map((steps) => {
    const workflow = JSON.parse(JSON.stringify(sound))
    for (const [at, damage, junk] of steps) {
      const all = places(workflow)
      damage(...all[at % all.length], junk)
    }
    return workflow
  })

test('any damage gives findings and no crash, and repair is idempotent and leaves its argument alone', () => {
  fc.assert(
    fc.property(fc.oneof({ arbitrary: damaged, weight: 20 }, fc.jsonValue()), (given) => {
      const before = JSON.stringify(given)
      const once = repairWorkflow(given, catalog)
      expect(JSON.stringify(given)).toBe(before)
      for (const issue of once.issues) expect(issueSchema.parse(issue).rule).not.toBe(unchecked)
      expect(once.fixes.length > 0).toBe(JSON.stringify(once.workflow) !== before)
      expect(repairWorkflow(once.workflow, catalog).fixes).toEqual([])
      // What had no error and no warning was working, as far as anyone can tell.
      if (checkWorkflow(given, catalog).length === 0) expect(once.fixes).toEqual([])
    }),
    { numRuns: 500 },
  )
  expect(Object.keys(Object.prototype)).toEqual([])
})
