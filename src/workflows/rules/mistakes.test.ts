import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { afterAll, expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { cli } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { flow, node } from '../../../test/rules.ts'
import { publish } from '../n8n/publish.ts'
import { callWebhook } from '../n8n/webhooks.ts'
import { checkWorkflow } from './check.ts'
import { repairWorkflow } from './repair.ts'

// n8n publishes each of these mistakes. The tests hold the rules to what it then does, and repair to what was meant.

const n8n = await realN8n()
const echo = createServer(async (request, response) => {
  response.setHeader('content-type', 'application/json')
  response.end(JSON.stringify({ method: request.method, sent: await text(request) }))
}).listen(0, '127.0.0.1')
await once(echo, 'listening')
afterAll(() => echo.close())

const create = (workflow) => n8n.client.request('POST', '/workflows', { body: { ...workflow, name: n8n.unique() } })

async function run(workflow) {
  const [hook, ...rest] = workflow.nodes
  const { id } = await create({
    ...workflow,
    nodes: [{ ...hook, parameters: { ...hook.parameters, path: n8n.unique() } }, ...rest],
  })
  await publish(n8n.client, id)
  return callWebhook(n8n.client, id, { body: { n: 1 } })
}

const hook = (responseMode) => node('webhook', { httpMethod: 'POST', ...(responseMode && { responseMode }) })
const Hook = hook('lastNode')
const say = (value) => node('set', { assignments: { assignments: [{ name: 'said', type: 'string', value }] } })
const request = (parameters) => node('httpRequest', { url: `http://127.0.0.1:${echo.address().port}`, ...parameters })
const compare = (operation, rightValue = 1) => ({
  combinator: 'and',
  conditions: [{ leftValue: '={{ $json.body.n }}', operator: { type: 'number', operation }, rightValue }],
})
const decide = (type, parameters) =>
  flow({ Hook, Test: node(type, parameters), Yes: say('yes'), No: say('no') }, 'Hook > Test > Yes', 'Test:1 > No')
const Respond = node('respondToWebhook', { respondWith: 'json', responseBody: '{"said": "yes"}' })
const [yes, no, failed] = [{ body: { said: 'yes' } }, { body: { said: 'no' } }, { status: 500 }]
const untouched = { body: { body: { n: 1 } } }

test.concurrent.for([
  [
    'a misnamed parameter',
    flow({ Hook, Call: request({ httpMethod: 'POST' }) }),
    'unknown-parameter',
    { body: { method: 'GET' } },
  ],
  [
    'jsonBody without sendBody',
    flow({ Hook, Call: request({ method: 'POST', jsonBody: '{"a":1}' }) }),
    'hidden-parameter',
    { body: { sent: '' } },
    { body: { sent: '{"a":1}' } },
  ],
  [
    "Set with version 1's parameters",
    flow({ Hook, Set: node('set@3.4', { values: { string: [{ name: 'said', value: 'yes' }] } }) }),
    'unknown-parameter',
    { status: 200, body: expect.not.objectContaining({ said: 'yes' }) },
  ],
  [
    "If with version 1's parameters",
    decide('if@2.2', { conditions: { number: [{ value1: 1, value2: 0 }] } }),
    'filter-shape',
    yes,
  ],
  ['an invented operation', flow({ Hook, Step: node('dateTime', { operation: 'today' }) }), 'invalid-choice', failed],
  ['an invented operator', decide('if', { conditions: compare('isEqual') }), 'filter-operator', no],
  ['a number in quotes', decide('if', { conditions: compare('equals', '1') }), 'filter-values', failed, yes],
  [
    'a test of one value without singleValue',
    decide('if@2.2', { conditions: compare('exists', 'x') }),
    'filter-values',
    failed,
    yes,
  ],
  [
    'a field without a type',
    flow({ Hook, Set: node('set', { assignments: { assignments: [{ name: 'said', value: 'yes' }] } }) }),
    'assignments',
    failed,
    yes,
  ],
  [
    'a loop body on the done output',
    flow(
      { Hook, Loop: node('splitInBatches'), Body: say('yes'), End: node('noOp') },
      'Hook > Loop > Body > Loop',
      'Loop:1 > End',
    ),
    'loop-outputs',
    untouched,
    yes,
  ],
  [
    'an output that does not exist',
    flow({ Hook, Pass: node('noOp'), Yes: say('yes') }, 'Hook > Pass:1 > Yes'),
    'link-output',
    untouched,
    yes,
  ],
  [
    'an input that does not exist',
    flow({ Hook, Yes: say('yes') }, 'Hook > Yes:1'),
    'link-input',
    { body: expect.not.objectContaining(yes.body) },
    yes,
  ],
  [
    'an agent without a model',
    flow({ Hook, Agent: node('agent', { promptType: 'define', text: 'Hi' }) }),
    'attachments',
    failed,
  ],
  ['a Code node without code', flow({ Hook, Code: node('code') }), 'empty-node', failed],
  [
    'responseNode without a Respond node',
    flow({ Hook: hook('responseNode'), Yes: say('yes') }),
    'response-mode',
    failed,
  ],
  ['a Respond node without responseNode', flow({ Hook: hook(), Respond }), 'response-mode', failed, yes],
  [
    'a filter before the answer',
    flow({ Hook: hook('responseNode'), Only: node('filter', { conditions: compare('gt') }), Respond }),
    'unanswered-call',
    { status: 200, body: '' },
  ],
])('%s', { timeout: 120_000 }, async ([, workflow, rule, wrong, right], { expect }) => {
  expect(checkWorkflow(workflow, catalog).map((issue) => issue.rule)).toContain(rule)
  expect(await run(workflow)).toMatchObject(wrong)
  const repaired = repairWorkflow(workflow, catalog)
  if (right) expect(await run(repaired.workflow)).toMatchObject(right)
  else expect(repaired.fixes).toEqual([])
})

test('validate takes the id of a deployed workflow, here one whose cron n8n took', async () => {
  const rule = { interval: [{ field: 'cronExpression', expression: '0 25 * * *' }] }
  const { id } = await create(flow({ Clock: node('scheduleTrigger', { rule }), Yes: say('yes') }))
  const { status, json } = await cli(['validate', id, '--json'], { env: n8n.env })
  expect([status, json.issues]).toMatchObject([1, [{ source: id, rule: 'schedule', node: 'Clock' }]])
})
