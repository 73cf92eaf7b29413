import { describe, expect, test } from 'vitest'
import { app } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { listener } from '../../../test/n8n-listener.ts'
import { callWebhook } from '../n8n/webhooks.ts'
import { trialText } from './result.ts'

const n8n = await realN8n()
const { draft, hook } = n8n
const trial = (input) => app(n8n.options).invoke('workflow_trial', input)
const step = (result, name) => result.steps.find(({ node }) => node === name)

describe('stand-ins', () => {
  test('keep each item paired with the one that it came from', async () => {
    const workflow = draft({
      Hook: hook({ responseData: 'allEntries' }),
      Users: { splitOut: { fieldToSplitOut: 'body.users' } },
      Posts: { httpRequest: { url: 'https://api.example.com/posts?by={{ $json.name }}' } },
      Say: { set: { assignments: { line: "{{ $('Users').item.json.name }}: {{ $json.title }}" } } },
    })
    const outputs = {
      'GET /posts?by=a': [{ title: 'one' }, { title: 'two' }],
      'GET /posts?by=b': [],
      Posts: { title: 'x' },
    }
    const result = await trial({ workflow, input: { users: [{ name: 'a' }, { name: 'b' }, { name: 'c' }] }, outputs })
    expect(result.response).toEqual({ status: 200, body: [{ line: 'a: one' }, { line: 'a: two' }, { line: 'c: x' }] })
    expect(step(result, 'Posts')).toMatchObject({ how: 'stand-in', items: 3, calls: 3, guessed: false })
  })

  test('take the given branch for each item, also from run to run of a loop', async () => {
    const categories = [{ category: 'spam' }, { category: 'real' }]
    const workflow = draft(
      {
        Start: 'manualTrigger',
        Each: { splitInBatches: { batchSize: 2 } },
        Sort: { textClassifier: { inputText: '{{ $json.text }}', categories }, model: 'Model' },
        Model: 'lmChatOpenAi',
        Bin: 'noOp',
        Tell: { slack: { select: 'channel', channelId: '#in', text: "{{ $('Start').item.json.text }}" } },
        Oops: 'noOp',
      },
      'Start -> Each\nEach.loop -> Sort\nSort.0 -> Bin -> Each\nSort.1 -> Tell\nSort.error -> Oops',
    )
    const $each = [{ $output: 'spam' }, { $error: 'The model is down' }, { $output: 'real' }]
    const result = await trial({
      workflow,
      input: [{ text: 'a' }, { text: 'b' }, { text: 'c' }],
      outputs: { Sort: { $each } },
    })
    expect(step(result, 'Sort')).toMatchObject({ runs: 2, branches: { spam: 1, real: 1, error: 1 } })
    expect(step(result, 'Tell').sent).toEqual([expect.objectContaining({ channelId: '#in', text: 'c' })])
    expect(step(result, 'Oops').sample).toEqual({ error: 'The model is down' })
  })

  test('fail as the node would, and the failure names the node, its input and a fix', async () => {
    const jsonBody = '{"name": "{{ $json.body.name }}"}'
    const post = { method: 'POST', url: 'https://api.example.com/', sendBody: true, specifyBody: 'json', jsonBody }
    const result = await trial({
      workflow: draft({ Hook: hook(), Post: { httpRequest: post } }),
      input: { name: 'O"Neil' },
    })
    expect(result.ok).toBe(false)
    expect(result.error).toMatchObject({
      node: 'Post',
      message: 'The value in the "JSON Body" field is not valid JSON',
      input: { body: { name: 'O"Neil' } },
      fix: expect.stringContaining('one expression'),
    })
  })

  test('show the item where a node sends it whole, and give back the row that was written', async () => {
    const sheet = {
      operation: 'append',
      documentId: { id: 'a' },
      sheetName: { name: 'Log' },
      columns: { who: '{{ $json.name }}' },
    }
    const workflow = draft({
      Start: 'manualTrigger',
      Log: { googleSheets: sheet },
      Sub: { executeWorkflow: { workflowId: { id: 'a' } } },
    })
    const result = await trial({ workflow, input: { name: 'Ada' } })
    expect(step(result, 'Sub').sent).toMatchObject([{ workflowId: 'a', item: { who: 'Ada' } }])
  })

  test('hand on a file', async () => {
    const workflow = draft({
      Hook: hook({ responseData: 'allEntries' }),
      Download: { httpRequest: { url: 'https://example.com/a.csv' } },
      Rows: { extractFromFile: { operation: 'csv' } },
    })
    const result = await trial({
      workflow,
      outputs: { Download: { $file: { text: 'a,b\n1,2', mimeType: 'text/csv' } } },
    })
    expect(result.response.body).toEqual([{ a: '1', b: '2' }])
  })

  test("guess from n8n's schemas and from an output parser, and say so", async () => {
    const workflow = draft(
      {
        Form: { formTrigger: { formTitle: 'Ask', formFields: [{ fieldLabel: 'Age', fieldType: 'number' }] } },
        Ask: {
          agent: { promptType: 'define', text: 'Age {{ $json.Age }}', hasOutputParser: true },
          model: 'M',
          outputParser: 'P',
        },
        M: 'lmChatOpenAi',
        P: { outputParserStructured: { jsonSchemaExample: '{"mood": "glad"}' } },
        Tell: { slack: { select: 'channel', channelId: '#a', text: '{{ $json.output.mood }}' } },
      },
      'Form -> Ask -> Tell',
    )
    const result = await trial({ workflow })
    expect(result.steps.map(({ guessed }) => guessed)).toEqual([true, true, true])
    expect(step(result, 'Ask').sent[0].text).toBe('Age 1')
    expect(step(result, 'Tell')).toMatchObject({ sent: [{ text: 'glad' }], sample: { ok: true } })
  })
})

describe('the result', () => {
  test('has header names in lower case, as a real request does', async () => {
    const workflow = 'nodes: {Hook: {webhook: {path: p}}}'
    const { steps } = await app(n8n.options).invoke('workflow_trial', {
      workflow,
      input: { headers: { 'X-Team': 'blue' } },
    })
    expect(steps[0].sample.headers).toEqual({ 'x-team': 'blue' })
  })

  test('names expressions that came out empty, but no test for emptiness', async () => {
    const workflow = draft(
      {
        Hook: hook(),
        Blank: { if: { conditions: '{{ $json.body.note }} empty' } },
        Say: { set: { assignments: { text: 'Hi {{ $json.body.name }} {{ $json.body.surname }}' } } },
      },
      'Hook -> Blank.true -> Say',
    )
    const result = await trial({ workflow, input: { body: { name: 'Ada' } } })
    expect(result.empty).toEqual([
      { node: 'Say', parameter: 'assignments.text', expression: '$json.body.surname', items: 1 },
    ])
    expect(trialText(result)).toContain('Response: 200 {"text":"Hi Ada "}')
  })

  test('keeps the order of branches, so that one may read another', async () => {
    const nodes = {
      Hook: hook(),
      A: { set: { assignments: { a: 1 } } },
      B: { httpRequest: { url: "https://example.com/{{ $('A').first().json.a }}" } },
    }
    const result = await trial({ workflow: draft(nodes, 'Hook -> A, B') })
    expect(step(result, 'B').sent).toEqual([{ method: 'GET', url: 'https://example.com/1' }])
  })

  test('hides secrets', async () => {
    const token = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`
    const headerParameters = { Authorization: 'Bearer {{ $json.body.key }}' }
    const workflow = draft({
      Hook: hook(),
      Get: { httpRequest: { url: 'https://example.com/', sendHeaders: true, headerParameters } },
    })
    const result = await trial({ workflow, input: { key: token } })
    expect(step(result, 'Get').sent[0].headers).toHaveProperty('Authorization')
    expect(JSON.stringify(result)).not.toContain(token)
  })

  test('points at the line of code that failed', async () => {
    const workflow = draft({
      Hook: hook(),
      Work: { code: { jsCode: 'const a = 1\nreturn $input.first().json.body.user.name' } },
    })
    const { error } = await trial({ workflow })
    expect(error).toMatchObject({ node: 'Work', at: 'line 2: return $input.first().json.body.user.name' })
  })

  test("gives n8n's refusal of a webhook that can never answer", async () => {
    const result = await trial({ workflow: draft({ Hook: hook({ responseMode: 'responseNode' }), End: 'noOp' }) })
    expect(result.error).toMatchObject({ node: 'Hook', message: expect.stringContaining('No Respond to Webhook') })
  })

  test("gives the errors that checking finds, and n8n's refusal to publish", async () => {
    const result = await trial({ workflow: draft({ Hook: hook(), Split: 'splitOut' }) })
    expect(result.issues).toMatchObject([{ node: 'Split', severity: 'error' }])
    expect(result.error.message).toMatch(/will not publish.*Split/s)
  })

  test('ends a loop that only a wait would slow', async () => {
    const nodes = { Hook: hook(), Pause: { wait: { amount: 5 } }, Again: 'noOp' }
    const { error } = await trial({ workflow: draft(nodes, 'Hook -> Pause -> Again -> Pause'), timeout: 55 })
    expect(error).toMatchObject({ node: 'Pause', message: expect.stringMatching(/^It has run 250 times.*never end$/) })
  })

  test('ends a run that takes too long', async () => {
    const silent = await listener(() => {})
    const workflow = draft({ Hook: hook(), Slow: { httpRequest: { url: silent.url } } })
    expect((await trial({ workflow, real: ['Slow'], timeout: 1 })).error.message).toContain('did not end in 1 s')
  })
})

test('a failed execution is replayed on a corrected workflow, with the data that the service gave then', async () => {
  const api = await listener({ price: 4 })
  const nodes = (field) => ({
    Hook: hook(),
    Price: { httpRequest: { url: `${api.url}/price` } },
    Total: {
      code: {
        jsCode: `return [{ json: { total: ($json.${field} * $('Hook').first().json.body.qty).toFixed(1) + $json.${field}.toFixed() } }]`,
      },
    },
  })
  const { invoke } = app(n8n.options)
  const { workflowId } = await invoke('workflow_deploy', { workflow: draft(nodes('cost')), activate: true })
  await callWebhook(n8n.client, workflowId, { body: { qty: 3 } })
  const failed = () => invoke('workflow_executions', { id: workflowId }).then(({ latestFailure }) => latestFailure?.id)
  await expect.poll(failed, { timeout: 30_000 }).toBeDefined()
  const execution = await failed()

  expect((await trial({ execution })).error.node).toBe('Total')
  expect((await trial({ execution, workflow: draft(nodes('price')) })).response.body).toEqual({ total: '12.04' })
  expect(api.requests).toHaveLength(1)
})

test.each([
  [{ outputs: { Hok: {} } }, 'Did you mean "Hook"'],
  [{ outputs: { End: { $output: 3 } } }, 'has no output 3'],
  [{ outputs: { End: { $status: 'bad' } } }, '$status'],
  [{ trigger: 'End' }, 'The triggers are: Hook'],
  [{ real: ['Hook'] }, 'is a trigger'],
  [{ id: 'abc' }, 'not both'],
  [{ input: 'x'.repeat(5e6) }, 'smaller sample'],
])('refuses a wrong sample (%#)', async (input, message) => {
  await expect(trial({ workflow: draft({ Hook: hook(), End: 'noOp' }), ...input })).rejects.toThrow(message)
})

test('a secret of a settings node stays hidden where another node sends it, also in a trial by id', async () => {
  const workflow = draft({
    Hook: hook(),
    Settings: { set: { assignments: { password: 'plain-old-words' } } },
    Call: { httpRequest: { url: 'https://example.com/{{ $json.password }}' } },
  })
  const { workflowId } = await app(n8n.options).invoke('workflow_deploy', { workflow })
  const result = await trial({ workflow: workflowId })
  expect(step(result, 'Call').sent[0].url).toBe('https://example.com/[redacted]')
  expect(JSON.stringify(result)).not.toContain('plain-old-words')
})
