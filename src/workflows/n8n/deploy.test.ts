import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { catalog } from '../../../test/catalog.ts'
import { app, cli, folder, mcp } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { proxy } from '../../../test/n8n-listener.ts'
import { requireWorkflow } from '../draft/read.ts'
import { ValidationError } from '../generate/errors.ts'
import { bindCredentials } from './credentials.ts'

const n8n = await realN8n()
const { client, credential, draft, hook, env } = n8n
const deploy = (workflow, more = {}) => app(n8n.options).invoke('workflow_deploy', { workflow, ...more })
const answering = (word, trigger = hook()) => draft({ Hook: trigger, Say: { set: { assignments: { word } } } })
const post = (url) => fetch(url, { method: 'POST' })

test('a workflow that is deployed and activated answers at once, and not after it is deactivated', async () => {
  const file = join(folder({ 'say.yaml': answering('hello') }), 'say.yaml')
  const typed = { ...env, N8N_BASE_URL: `${client.baseUrl}/api/v1/` }
  const { workflowId, webhooks } = (await cli(['deploy', file, '--activate', '--json'], { env: typed })).json
  expect(await (await post(webhooks[0].url)).json()).toEqual({ word: 'hello' })

  await cli(['deactivate', workflowId], { env })
  expect((await post(webhooks[0].url)).status).toBe(404)
  expect((await cli(['activate', workflowId], { env })).stdout).toContain(`POST ${webhooks[0].url}`)
  expect((await post(webhooks[0].url)).status).toBe(200)
})

test('a path with a variable and a form are live at the addresses shown', async () => {
  const nodes = {
    Hook: hook({ path: 'users/:id' }),
    Form: { formTrigger: { formTitle: 'Tell us', formFields: [{ fieldLabel: 'Age' }] } },
    End: 'noOp',
  }
  const { webhooks } = await deploy(draft(nodes, 'Hook -> End\nForm -> End'), { activate: true })
  expect((await (await post(webhooks[0].url.replace(':id', '7'))).json()).params).toEqual({ id: '7' })
  expect(await (await fetch(webhooks[1].url)).text()).toContain('Tell us')
})

test('a schedule is counted by n8n when activation returns', async () => {
  const workflow = draft({ Daily: { scheduleTrigger: { rule: [{ triggerAtHour: 3 }] } }, End: 'noOp' })
  expect((await client.workflow((await deploy(workflow, { activate: true })).workflowId)).triggerCount).toBe(1)
})

test('it is inactive unless asked, and deploying it again makes no second one', async () => {
  const workflow = answering('same')
  const first = await deploy(workflow)
  expect(first).toMatchObject({ active: false, created: true })
  expect(await deploy(workflow)).toMatchObject({ workflowId: first.workflowId, created: false })
  expect((await deploy(workflow.replace('same', 'other'))).workflowId).not.toBe(first.workflowId)
})

test('a changed workflow under the same name is told of the first', async () => {
  const name = n8n.unique('twin')
  const { workflowId } = await deploy(answering('one'), { name })
  expect((await deploy(answering('two'), { name })).notes).toEqual([expect.stringContaining(workflowId)])
})

test('with an id it replaces that workflow', async () => {
  const trigger = hook()
  const { workflowId: id, webhooks } = await deploy(answering('old', trigger), { activate: true })
  const replaced = await deploy(answering('new', trigger), { id, activate: true })
  expect(replaced).toMatchObject({ workflowId: id, change: { diff: expect.stringContaining('new') } })
  expect(await (await post(webhooks[0].url)).json()).toEqual({ word: 'new' })
})

test('an export is sent with only the fields that this n8n takes', async () => {
  const exported = await client.workflow((await deploy(answering('hi'))).workflowId)
  exported.name = n8n.unique()
  exported.settings = { timezone: 'Asia/Tokyo', saveManualExecutions: 'DEFAULT', futureSetting: true }
  exported.description = 'Says hi'
  exported.nodes[0].futureOption = true
  const { workflowId, notes } = await deploy(exported)
  expect(await client.workflow(workflowId)).toMatchObject({
    description: 'Says hi',
    settings: { timezone: 'Asia/Tokyo' },
  })
  expect(notes.join()).toContain('settings.futureSetting, Hook.futureOption')
})

test('a workflow with an error is not sent', async () => {
  const name = n8n.unique()
  const error = await deploy(
    draft({ Hook: hook(), Get: { httpRequest: { url: 'https://example.com', method: 'FETCH' } } }),
    { name },
  ).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(ValidationError)
  expect(error.issues[0].node).toBe('Get')
  expect(await client.list('/workflows', { name })).toEqual([])
})

test('a node version that this n8n lacks is named before activation, with those that exist', async () => {
  const workflow = await requireWorkflow(app().context, answering('hi'))
  workflow.nodes[1].typeVersion = 9
  await expect(deploy(workflow, { activate: true })).rejects.toThrow(/Say.*9.*3\.4/s)

  const { name, nodes, connections } = workflow
  const { id } = await client.request('POST', '/workflows', { body: { name, nodes, connections, settings: {} } })
  await expect(app(n8n.options).invoke('workflow_activate', { id })).rejects.toThrow(/"Say" is set 9.*3\.4/)
  expect((await client.workflow(id)).active).toBe(false)
})

test('a taken webhook path is named with the workflow that has it', async () => {
  const trigger = hook()
  const first = await deploy(answering('first', trigger), { activate: true })
  const error = await deploy(answering('second', trigger), { activate: true }).catch((thrown) => thrown)
  expect(error).toMatchObject({ statusCode: 409, message: expect.stringContaining(`taken by "${first.name}"`) })
  expect(error.message).toContain(`Deployed as ${error.workflowId}, but not live`)
})

describe('credentials', () => {
  const bound = async (node) => {
    const { workflowId, credentialsNeeded } = await deploy(draft({ Start: 'manualTrigger', Node: node }))
    return { given: (await client.workflow(workflowId)).nodes[1].credentials, credentialsNeeded }
  }
  const event = { postHog: { eventName: 'a', distinctId: 'b' } }
  const data = { url: 'https://example.com', apiKey: 'none' }

  test('bind by type alone only while there is one, and else by name', async () => {
    expect((await bound(event)).credentialsNeeded).toMatchObject([
      { credentialType: 'postHogApi', service: 'PostHog API' },
    ])
    const first = await credential('postHogApi', data)
    expect(await bound(event)).toEqual({ given: { postHogApi: first }, credentialsNeeded: [] })
    expect(await bound({ ...event, credential: 'Another' })).toMatchObject({
      given: { postHogApi: { id: null, name: 'Another' } },
      credentialsNeeded: [{ description: expect.stringContaining(first.name) }],
    })

    const second = await credential('postHogApi', data)
    expect((await bound(event)).given).toBeUndefined()
    expect((await bound({ ...event, credential: second.name })).given).toEqual({ postHogApi: second })
  })

  test('are not bound by the counted id of an old export', async () => {
    const list = async () => [{ id: '1', name: 'Ours', type: 'httpHeaderAuth' }]
    const credentials = { httpHeaderAuth: { id: '1', name: 'Theirs' } }
    const nodes = [{ name: 'Get', type: 'n8n-nodes-base.httpRequest', typeVersion: 4.2, parameters: {}, credentials }]
    const { workflow } = await bindCredentials({ list }, catalog, { nodes })
    expect(workflow.nodes[0].credentials).toEqual({ httpHeaderAuth: { id: null, name: 'Theirs' } })
  })

  test('are never handed unnamed to a node that chooses its own address', async () => {
    const only = await credential('sendGridApi', { apiKey: 'none' })
    const httpRequest = {
      url: 'https://example.com',
      authentication: 'predefinedCredentialType',
      nodeCredentialType: 'sendGridApi',
    }
    expect(await bound({ httpRequest })).toMatchObject({
      given: undefined,
      credentialsNeeded: [{ credentialType: 'sendGridApi' }],
    })
    expect((await bound({ httpRequest, credential: only.name })).given).toEqual({ sendGridApi: only })
  })
})

describe('an agent', () => {
  test('cannot make a workflow live or delete one by itself', async () => {
    const { call } = await mcp({ env })
    const name = n8n.unique()
    expect((await call('workflow_deploy', { workflow: answering('a'), name, activate: true })).text).toContain(
      'FLOWJIG_ALLOW=activate',
    )
    expect(await client.list('/workflows', { name })).toEqual([])

    const { workflowId: id } = await deploy(answering('a'))
    expect((await call('workflow_activate', { id })).isError).toBe(true)
    expect((await call('workflow_delete', { id, confirm: true })).isError).toBe(true)
    expect((await client.workflow(id)).active).toBe(false)
  })

  test("does both with the person's yes", async () => {
    const questions = []
    const { call } = await mcp({ env, answer: (question) => questions.push(question) > 0 })
    const { text } = await call('workflow_deploy', { workflow: answering('yes'), activate: true })
    expect(await (await post(text.match(/POST (\S+)/)[1])).json()).toEqual({ word: 'yes' })
    const id = text.match(/ as (\w+)/)[1]
    await call('workflow_delete', { id })
    await expect(client.workflow(id)).rejects.toThrow('no workflow')
    expect(questions).toEqual([
      expect.stringContaining('It runs webhook, set'),
      expect.stringContaining('Delete the live workflow'),
    ])
  })
})

test('a person confirms a deletion, and can undo it', async () => {
  const { invoke } = app(n8n.options)
  const { workflowId: id, name } = await deploy(answering('gone'))
  await expect(invoke('workflow_delete', { id })).rejects.toThrow('--confirm')
  await invoke('workflow_delete', { id, confirm: true })
  expect((await invoke('workflow_list', { name })).workflows.filter((each) => each.name === name)).toEqual([])
  expect(await invoke('workflow_rollback', { id })).toMatchObject({ name, saved: true })
})

test('tags are made, put on, and taken off one by one', async () => {
  const { invoke } = app(n8n.options)
  const { workflowId: id } = await deploy(answering('tagged'))
  const [a, b] = [
    await invoke('tag_create', { name: n8n.unique('a') }),
    await invoke('tag_create', { name: n8n.unique('b') }),
  ]
  for (const tag of [a, b]) onTestFinished(() => client.request('DELETE', `/tags/${tag.id}`))
  expect(await invoke('tag_create', { name: a.name })).toEqual(a)
  expect((await invoke('tag_list')).tags).toEqual(expect.arrayContaining([a, b]))
  await invoke('tag_add', { id, tags: [a.id] })
  expect((await invoke('tag_add', { id, tags: [b.name] })).tags).toHaveLength(2)
  expect((await invoke('tag_remove', { id, tags: [a.id] })).tags).toEqual([b])
  await expect(invoke('tag_create', { name: 'x'.repeat(25) })).rejects.toThrow('at most 24')
})

describe('sync', () => {
  test("learns the instance's version and fields, and uses its catalogue", async () => {
    const synced = await app(n8n.options).invoke('workflow_sync')
    expect(synced).toMatchObject({ version: '2.41.1', catalog: '2.41.1', holdsDrafts: true, notes: [] })
    expect(synced.accepted.settings).toContain('callerPolicy')
    expect(synced.accepted.workflow).not.toContain('versionId')
  })

  test('says which catalogue it uses where the instance tells nothing, and deploying still works', async () => {
    const hidden = /^\/($|api\/v1\/(docs|openapi|credentials)|rest)/
    const { url } = await proxy(client.baseUrl, (request, pass) => (hidden.test(request.url) ? [404, '{}'] : pass()))
    const { invoke } = app({ ...n8n.options, n8nBaseUrl: url })
    const synced = await invoke('workflow_sync')
    expect(synced).toMatchObject({ version: undefined, holdsDrafts: false })
    expect(synced.notes[0]).toContain('so Flowjig uses that of n8n 2.41.1')
    expect((await invoke('workflow_deploy', { workflow: answering('hi') })).created).toBe(true)
  })
})
