import { describe, expect, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { app, mcp } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { listener, proxy } from '../../../test/n8n-listener.ts'
import { requireWorkflow } from '../draft/read.ts'
import { callWebhook } from '../n8n/webhooks.ts'
import { buildCopy } from './copy.ts'
import { copyName } from './entry.ts'
import { outputsOf } from './outputs.ts'
import { isPure } from './pure.ts'

const n8n = await realN8n()
const { draft, hook, client } = n8n
const trial = (input, options = {}) => app({ ...n8n.options, ...options }).invoke('workflow_trial', input)
const step = (result, name) => result.steps.find(({ node }) => node === name)
const deploy = (workflow) => app(n8n.options).invoke('workflow_deploy', { workflow, activate: true })

const modelAt = async (url) => (await n8n.credential('openAiApi', { apiKey: 'none', url })).name

describe('a listening server gets no request', () => {
  test('from HTTP, AI and sub-workflow nodes, though it does from the real run', async () => {
    const { url, requests } = await listener()
    const credential = await modelAt(`${url}/model`)
    const inner = await deploy(
      draft({
        In: { executeWorkflowTrigger: { inputSource: 'passthrough' } },
        Get: { httpRequest: { url: `${url}/inner` } },
      }),
    )
    const workflow = draft(
      {
        Hook: hook(),
        Get: { httpRequest: { url: `${url}/http` } },
        Sub: { executeWorkflow: { workflowId: { id: inner.workflowId } } },
        Ask: { chainLlm: { promptType: 'define', text: 'Hello' }, model: 'Model', onError: 'continueRegularOutput' },
        Model: { lmChatOpenAi: { options: { maxRetries: 0 } }, credential },
      },
      'Hook -> Get -> Sub -> Ask',
    )
    const result = await trial({ workflow })
    expect(result.steps.map(({ how }) => how)).toEqual(['trigger', 'stand-in', 'stand-in', 'stand-in'])
    expect(requests).toEqual([])

    await callWebhook(client, (await deploy(workflow)).workflowId)
    expect(new Set(requests.map((request) => request.url.split('/')[1]))).toEqual(new Set(['http', 'inner', 'model']))
  })

  test('from code, however it spells the call; the request is shown and answered', async () => {
    const { url, requests } = await listener()
    const ask = (call) => `const name = ['http', 'Request'].join('')\nconst answer = await ${call}\n`
    const nodes = {
      Hook: hook(),
      Plain: {
        code: {
          jsCode: `${ask(`this.helpers.httpRequest({ method: 'POST', url: '${url}/a', body: { n: 1 } })`)}return [{ json: answer }]`,
        },
      },
      Hidden: {
        code: { jsCode: `${ask(`globalThis['help' + 'ers'][name]({ url: '${url}/b' })`)}return [{ json: answer }]` },
      },
      Each: {
        code: {
          mode: 'runOnceForEachItem',
          jsCode: `${ask(`helpers.request('${url}/c')`)}return { json: JSON.parse(answer) }`,
        },
      },
      Old: { function: { functionCode: `${ask(`this.helpers[name]({ url: '${url}/d' })`)}return [{ json: answer }]` } },
      OldEach: {
        functionItem: { functionCode: `${ask(`helpers.request({ uri: '${url}/e', json: true })`)}return answer` },
      },
    }
    const result = await trial({ workflow: draft(nodes), outputs: { 'POST /a': { ok: 1 }, 'GET /e': { ok: 5 } } })
    expect(result.error).toBeUndefined()
    expect(step(result, 'Plain')).toMatchObject({
      sample: { ok: 1 },
      sent: [{ method: 'POST', url: `${url}/a`, body: { n: 1 } }],
    })
    expect(result.steps.flatMap(({ sent }) => sent.map((each) => each.url.at(-1)))).toEqual([...'abcde'])
    expect(result.response.body).toEqual({ ok: 5 })
    expect(requests).toEqual([])

    await callWebhook(client, (await deploy(draft({ ...nodes, Hook: hook() }))).workflowId)
    expect(requests).toHaveLength(5)
  })

  test.each([
    ["require('node:' + 'http').get(url)", 'does not load the module http'],
    ['return [] })(); (async () => { await helpers.request(url)', 'Invalid syntax'],
  ])('from code that runs %s', async (code, message) => {
    const { url, requests } = await listener()
    const { error } = await trial({
      workflow: draft({ Hook: hook(), Code: { code: { jsCode: `const url = '${url}'\n${code}` } } }),
    })
    expect(error.message).toContain(message)
    expect(requests).toEqual([])
  })

  test('from the error workflow, and no wait is waited for', async () => {
    const { url, requests } = await listener()
    const alarm = await deploy(draft({ Failed: 'errorTrigger', Ring: { httpRequest: { url } } }))
    const nodes = {
      Hook: hook(),
      Pause: { wait: { amount: 3, unit: 'days' } },
      Nap: { code: { jsCode: 'await new Promise((wake) => setTimeout(wake, 1e6))\nreturn $input.all()' } },
      Stop: { stopAndError: { errorMessage: 'Enough' } },
      Own: 'errorTrigger',
      Ring: { httpRequest: { url } },
    }
    const workflow = `${draft(nodes, 'Hook -> Pause -> Nap -> Stop\nOwn -> Ring')}\nsettings: { errorWorkflow: ${alarm.workflowId} }`
    expect((await trial({ workflow })).error).toMatchObject({ node: 'Stop', message: 'Enough' })
    expect(await client.list('/executions', { workflowId: alarm.workflowId })).toEqual([])
    expect(requests).toEqual([])
  })
})

test.each([
  ["SELECT * FROM input1 WHERE a IN ('x', 'y')", true],
  ['SELECT * FROM input1 LEFT JOIN input2 ON input1.id = input2.id', true],
  ['select a, count(*) from (select * from input1) where a in (1, 2) group by a;', true],
  ["SELECT * FROM JSON('https://example.com/a')", false],
  ["SELECT * INTO CSV('a.csv') FROM input1", false],
  ["SELECT * FROM input1, TXT('a.txt')", false],
  ["SELECT * FROM input1, 'a.txt'", false],
  ['SELECT ``process.pid`` FROM input1', false],
])('a Merge runs the query %s: %s', (query, runs) => {
  const node = { type: 'n8n-nodes-base.merge', parameters: { mode: 'combineBySql', query } }
  expect(isPure(node, catalog.node(node.type))).toBe(runs)
})

test('a node runs for real only once the person agrees', async () => {
  const { url, requests } = await listener({ real: true })
  const workflow = draft({
    Hook: hook(),
    One: { httpRequest: { url: `${url}/one` } },
    Two: { httpRequest: { url: `${url}/two` } },
  })
  const unasked = await (await mcp({ env: n8n.env })).call('workflow_trial', { workflow, real: ['One'] })
  expect(unasked.text).toContain('real-nodes')
  expect(requests).toEqual([])

  const { call } = await mcp({ env: n8n.env, answer: (question) => question.includes(`${url}/one`) })
  expect((await call('workflow_trial', { workflow, real: ['One'] })).text).toContain('One (real): 1 item {"real":true}')
  expect(requests.map((request) => request.url)).toEqual(['/one'])
})

test('an agent that runs for real has its model, but no tool that was not named', async () => {
  const message = { role: 'assistant', content: 'Done' }
  const model = await listener({
    id: 'a',
    object: 'chat.completion',
    choices: [{ index: 0, message, finish_reason: 'stop' }],
  })
  const credential = await modelAt(model.url)
  const nodes = {
    Hook: hook(),
    Ask: { agent: { promptType: 'define', text: 'Hello' }, model: 'Model', tools: ['Launch'] },
    Model: { 'lmChatOpenAi@1.2': {}, credential },
    Launch: { httpRequestTool: { url: model.url } },
  }
  const result = await trial({ workflow: draft(nodes, 'Hook -> Ask'), real: ['Ask'] })
  expect(result).toMatchObject({ response: { body: { output: 'Done' } }, notReached: ['Launch'] })
  expect(model.requests.map(({ body }) => body.includes('Launch'))).toEqual([false])
})

describe('the copy', () => {
  const exists = (id) => client.workflow(id).then(Boolean, () => false)

  test('does nothing for a call without the secret, and is removed', async () => {
    const seen = {}
    const { url } = await proxy(client.baseUrl, async (request, pass) => {
      if (request.method === 'POST' && request.url.startsWith('/webhook/')) {
        seen.stranger = await (await fetch(client.baseUrl + request.url, { method: 'POST' })).text()
        seen.secret = request.headers['x-flowjig-trial']
      }
      const answer = await pass()
      if (request.method === 'POST' && request.url.endsWith('/workflows')) seen.copy = answer[1]
      return answer
    })
    const result = await trial(
      { workflow: draft({ Hook: hook(), Say: { set: { assignments: { word: 'private' } } } }) },
      { n8nBaseUrl: url },
    )
    expect(result).toMatchObject({ ok: true, response: { body: { word: 'private' } } })
    expect(seen.stranger).not.toContain('private')
    expect(seen.copy).not.toContain(seen.secret)
    expect(await exists(JSON.parse(seen.copy).id)).toBe(false)
  })

  test('is removed when the trial is cancelled', async () => {
    const cancel = new AbortController()
    let id
    const { url } = await proxy(client.baseUrl, (request, pass) => {
      id ??= request.url.match(/workflows\/(\w+)\/activate/)?.[1]
      if (request.method === 'OPTIONS') cancel.abort(new Error('Cancelled'))
      return pass()
    })
    const { context } = app({ ...n8n.options, n8nBaseUrl: url })
    const call = context.invoke(
      'workflow_trial',
      { workflow: draft({ Hook: hook(), End: 'noOp' }) },
      { signal: cancel.signal },
    )
    await expect(call).rejects.toThrow('Cancelled')
    expect(await exists(id)).toBe(false)
  })

  test('of a killed trial is removed by a later one, if it is marked and has expired', async () => {
    const workflow = await requireWorkflow(app().context, draft({ Hook: hook(), End: 'noOp' }))
    const leave = async (seconds, change = {}) => {
      const { nodes, connections } = buildCopy(workflow, catalog, {
        trigger: workflow.nodes[0],
        outputs: outputsOf(workflow),
        real: [],
        seconds,
      }).workflow
      return (
        await client.request('POST', '/workflows', {
          body: { name: copyName, nodes, connections, settings: {}, ...change },
        })
      ).id
    }
    const ids = [
      await leave(-1000),
      await leave(30),
      await leave(-1000, { nodes: [], connections: {} }),
      await leave(-1000, { name: `My ${copyName}` }),
    ]
    await trial({ workflow })
    expect(await Promise.all(ids.map(exists))).toEqual([false, true, true, true])
    for (const id of ids.slice(1)) await client.request('DELETE', `/workflows/${id}`)
  })
})
