import { expect, test, vi } from 'vitest'
import { app, cli, folder } from '../../../test/harness.ts'
import { anthropicServer } from '../../../test/models.ts'
import { realN8n } from '../../../test/n8n.ts'

const n8n = await realN8n()
// Each build runs up to three trials.
vi.setConfig({ testTimeout: 240_000 })

const greeter = (
  name,
  code = 'return [{ json: { text: "Hello, " + $input.first().json.body.name } }]',
) => `name: ${name}
nodes:
  Hook:
    webhook: {httpMethod: POST, path: ${name}, responseMode: responseNode}
  Word:
    code:
      jsCode: |
        ${code}
  Answer:
    respondToWebhook: {respondWith: json, responseBody: {greeting: "{{ $json.text }}"}}
links: Hook -> Word -> Answer
`
const failing = 'return [{ json: { text: $input.first().json.body.name.first.trim() } }]'
const withSample = (draft) => ({ call: { draft, input: { body: { name: 'Ada' } } } })

async function call(url) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"name":"Lin"}',
  })
  return response.json()
}

test('a failed trial is fed back, and what passes is deployed and answers', async () => {
  const name = n8n.unique('greet')
  const model = await anthropicServer([withSample(greeter(name, failing)), withSample(greeter(name))])
  const { json } = await cli(['build', 'Take {name} and answer with a greeting', '--activate', '--json'], {
    env: { ...n8n.env, ...model.env },
  })
  expect(model.requests[1].body.messages[0].content).toMatch(/Failed at "Word": .*trim/)
  expect(json).toMatchObject({
    generationAttempts: 2,
    activationRequired: false,
    attempts: [{ trialPassed: false }, { trialPassed: true }],
    trial: { response: { body: { greeting: 'Hello, Ada' } } },
  })
  expect(await call(json.webhooks[0].url)).toEqual({ greeting: 'Hello, Lin' })
})

test('a workflow whose trial keeps failing is saved, reported and not made live', async () => {
  const model = await anthropicServer(Array(3).fill(withSample(greeter(n8n.unique('greet'), failing))))
  const { status, stdout } = await cli(['build', 'Greet the caller', '--activate'], {
    env: { ...n8n.env, ...model.env },
  })
  expect(status).toBe(1)
  expect(stdout).toMatch(/, inactive: .*Its trial on sample data failed.*left inactive/s)
})

test('a wrong n8n key shows before the model is called', async () => {
  const model = await anthropicServer([])
  const { invoke } = app({ ...n8n.options, ...model.options, n8nApiKey: 'wrong' })
  await expect(invoke('workflow_build', { description: 'Greet the caller' })).rejects.toMatchObject({ statusCode: 401 })
  expect(model.requests).toEqual([])
})

test('replace changes what was asked, keeps the rest, hides secrets and goes live only when asked', async () => {
  const name = n8n.unique('greet')
  const token = `ghp_${'a1B2'.repeat(9)}`
  const { invoke } = app(n8n.options)
  const { workflowId: id } = await invoke('workflow_deploy', { workflow: greeter(name) })
  const stored = await n8n.client.workflow(id)
  stored.nodes[1].parameters.jsCode = `// ${token}\n${stored.nodes[1].parameters.jsCode}`
  stored.nodes[1].position = [1234, 560]
  const { nodes, connections } = stored
  await n8n.client.request('PUT', `/workflows/${id}`, {
    body: { name, nodes, connections, settings: { timezone: 'Asia/Tokyo' } },
  })
  const { webhooks } = await invoke('workflow_activate', { id })

  // The script needs this home's marker for the secret.
  const home = folder()
  const env = { ...n8n.env, FLOWJIG_HOME: home }
  const changed = (await cli(['get', id], { env })).stdout.replace('greeting', 'message')
  const broken = changed.replace('$json.text', "$('Nowhere').item.json.text")
  const model = await anthropicServer([changed, withSample(broken), withSample(changed), withSample(changed)])
  const replace = (...flags) =>
    cli(['replace', id, 'call', 'the', 'field', 'message', ...flags], { env: { ...env, ...model.env } })

  expect((await replace('--dry-run')).stdout).toMatch(/message.*Not saved/s)
  const { json } = await replace('--json')
  expect(json).toMatchObject({ workflowId: id, saved: true, generationAttempts: 2, activationRequired: true })
  expect(JSON.stringify([model.requests, json])).not.toContain(token)
  const after = await n8n.client.workflow(id)
  expect(after.nodes.slice(0, 2)).toEqual(nodes.slice(0, 2))
  expect(after.settings.timezone).toBe('Asia/Tokyo')
  expect(await call(webhooks[0].url)).toEqual({ greeting: 'Hello, Lin' })

  expect((await replace('--activate')).status).toBe(0)
  expect(await call(webhooks[0].url)).toEqual({ message: 'Hello, Lin' })
})
