import { describe, expect, test } from 'vitest'
import { app, cli, folder, mcp } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { requireWorkflow } from '../draft/read.ts'
import { instanceOf } from '../n8n/instance.ts'
import { callWebhook } from '../n8n/webhooks.ts'

const n8n = await realN8n()
const { client } = n8n
const token = 'tok9f8e7d6c5b4a39281706'

const draftOf = (name) => `name: ${name}
nodes:
  Hook: {webhook: {httpMethod: POST, path: ${name}, responseMode: lastNode}}
  Greet:
    set: {assignments: {greeting: Hello, who: "{{ $('Hook').item.json.body.name }}"}}
    notes: Says hello
  Shout:
    code: {jsCode: "// $('Greet') is the Set node\\nreturn [{json: {text: $('Greet').first().json.greeting + '!'}}]"}
  Call:
    httpRequest: {url: "https://example.invalid", headerParameters: {X-Api-Key: ${token}}, method: GET}
    disabled: true
links: Hook -> Greet -> Shout -> Call
notes: {About: Read me}
`

/** A workflow as if made in n8n's editor, with all that a draft does not show. */
async function stored(changes = {}) {
  const jig = app(n8n.options)
  const compiled = await requireWorkflow(jig.context, draftOf(n8n.unique('change')))
  const body = {
    ...compiled,
    nodes: compiled.nodes.map((node, at) => ({ ...node, position: [at * 300 + 7, 33] })),
    settings: { executionOrder: 'v1', timezone: 'Asia/Tokyo' },
    pinData: { Greet: [{ json: { greeting: 'Pinned' } }] },
    ...changes,
  }
  const { id } = await client.request('POST', '/workflows', { body })
  const edit = (edits, rest = {}) => jig.invoke('workflow_edit', { id, edits, ...rest })
  return { ...jig, id, edit, before: await client.workflow(id), now: () => client.workflow(id) }
}

const content = ({ name, nodes, connections, settings, pinData }) => ({ name, nodes, connections, settings, pinData })
const answer = async (id) => (await callWebhook(client, id)).body
const hi = [{ node: 'Greet', set: { 'assignments.greeting': 'Hi' } }]

async function editElsewhere(id) {
  const body = content(await client.workflow(id))
  await client.request('PUT', `/workflows/${id}`, { body: { ...body, name: `${body.name} theirs` } })
}

test('an edit changes one value, shows it, and leaves all else as it was', async () => {
  const { edit, before, now } = await stored()
  expect(await edit(hi)).toMatchObject({
    diff: '~ Greet assignments.greeting: "Hello" → "Hi"',
    saved: true,
    previous: 1,
  })
  before.nodes[1].parameters.assignments.assignments[0].value = 'Hi'
  expect(content(await now())).toEqual(content(before))
})

test('a draft that is written back unchanged changes nothing', async () => {
  const { invoke, id, before, now } = await stored({ settings: {} })
  const { text } = await invoke('workflow_get', { id })
  expect(await invoke('workflow_edit', { id, workflow: text })).toMatchObject({ saved: false, diff: '' })
  expect(await now()).toEqual(before)
})

test('deploying over a workflow keeps what the file does not mention', async () => {
  const { id, before, now } = await stored({ settings: { timezone: 'Asia/Tokyo' } })
  const text = draftOf(before.name)
    .replace('Hello', 'Hi')
    .replace(/^ *notes:.*\n/gm, '')
  const { stdout, status } = await cli(['deploy', 'new.yaml', '--id', id], {
    cwd: folder({ 'new.yaml': text }),
    env: n8n.env,
  })
  expect([status, stdout]).toEqual([0, expect.stringContaining('"Hello" → "Hi"')])
  before.nodes[1].parameters.assignments.assignments[0].value = 'Hi'
  expect(content(await now())).toEqual(content(before))
})

test('renaming a workflow works although its settings hold a value that a save refuses', async () => {
  const { edit, before, now, context } = await stored()
  // The API takes no such value, so the instance is remembered as one from before the setting existed.
  const instance = await instanceOf(context, client)
  delete instance.settings.timezone
  const { database } = await import('../../platform/database.ts')
  context.use(database).run('UPDATE instances SET learnt = ?', JSON.stringify(instance))
  expect(await edit([{ set: { name: `${before.name} new` } }])).toMatchObject({ saved: true, notes: [] })
  expect(content(await now())).toEqual({ ...content(before), name: `${before.name} new` })
})

describe('a published workflow', () => {
  test('keeps its live version until the change is published, and a rollback undoes it', async () => {
    const { invoke, id, edit } = await stored()
    await invoke('workflow_activate', { id })
    expect(await edit(hi)).toMatchObject({ saved: true, unpublished: true })
    await expect(edit([{ set: { 'settings.timezone': 'UTC' } }])).rejects.toThrow(
      'applies a change of settings at once',
    )
    expect(await answer(id)).toEqual({ text: 'Hello!' })

    const renamed = await edit(
      [
        { rename: 'Greet', to: "It's me" },
        { rename: 'Hook', to: 'In' },
      ],
      { activate: true },
    )
    expect(renamed.unpublished).toBe(false)
    expect(await answer(id)).toEqual({ text: 'Hi!' })

    await invoke('workflow_rollback', { id, version: 1, activate: true })
    expect(await answer(id)).toEqual({ text: 'Hello!' })
  })

  test('is left alone by an n8n that cannot hold a draft', async () => {
    const { invoke, id, edit, now, context } = await stored()
    await invoke('workflow_activate', { id })
    const before = await now()
    const { database } = await import('../../platform/database.ts')
    context
      .use(database)
      .run(
        'UPDATE instances SET learnt = ?',
        JSON.stringify({ ...(await instanceOf(context, client)), holdsDrafts: false }),
      )
    await expect(edit(hi)).rejects.toThrow('cannot hold a change as a draft')
    expect(content(await now())).toEqual(content(before))
  })

  test("goes live at an agent's request only when the person agrees to the diff", async () => {
    const { id, now } = await stored()
    const questions = []
    const { call } = await mcp({ env: n8n.env, answer: (question) => questions.push(question) > 1 })
    expect((await call('workflow_edit', { id, edits: hi, activate: true })).isError).toBe(true)
    expect((await now()).active).toBe(false)
    expect((await call('workflow_edit', { id, edits: hi, activate: true })).text).toContain('It is live.')
    expect(questions[0]).toContain('"Hello" → "Hi"')
  })
})

describe('refusals', () => {
  test('edits apply all or not at all', async () => {
    const { edit, before, now } = await stored()
    await expect(edit([...hi, { remove: 'Shuot' }])).rejects.toThrow(/Edit 2: There is no node "Shuot"/)
    expect(await now()).toEqual(before)
  })

  test('a change that adds an error is refused, and an old error stops nothing', async () => {
    const { edit, before, id } = await stored()
    const broken = [{ node: 'Shout', set: { jsCode: 'return [' } }]
    await expect(edit(broken)).rejects.toMatchObject({ name: 'ValidationError', issues: [{ node: 'Shout' }] })
    before.nodes[2].parameters.jsCode = 'return ['
    await client.request('PUT', `/workflows/${id}`, { body: content(before) })
    expect((await edit([...hi, { rename: 'Shout', to: 'Yell' }])).saved).toBe(true)
  })

  test("a change is refused when somebody else's came since the workflow was read", async () => {
    const { invoke, id, edit } = await stored()
    const { revision } = await invoke('workflow_get', { id })
    await edit(hi)
    await edit([{ node: 'Greet', set: { notes: null } }])
    await editElsewhere(id)
    await expect(edit([{ remove: 'About' }])).rejects.toMatchObject({ code: 'conflict' })
    await invoke('workflow_get', { id, view: 'outline' })
    await expect(edit([{ remove: 'About' }], { revision })).rejects.toMatchObject({ code: 'conflict' })
    expect((await edit([{ remove: 'About' }])).saved).toBe(true)
  })

  test('a part of a workflow cannot be saved as the whole', async () => {
    const { invoke, id } = await stored()
    for (const view of [{ nodes: ['Greet'] }, { view: 'outline' }]) {
      const { text } = await invoke('workflow_get', { id, ...view })
      await expect(invoke('workflow_edit', { id, workflow: text })).rejects.toMatchObject({ code: 'invalid' })
    }
  })
})

test('a typed secret reaches no model, survives a rewrite and cannot be moved into view', async () => {
  const { id, now } = await stored()
  const { call } = await mcp({ env: n8n.env })
  const { text } = await call('workflow_get', { id })
  const [marker] = text.match(/redacted_\w+/)
  const replies = [
    await call('workflow_get', { id, view: 'json' }),
    await call('workflow_edit', { id, workflow: text.replace('example.invalid', 'other.invalid') }),
    await call('workflow_edit', { id, edits: [{ node: 'Greet', set: { 'assignments.greeting': marker } }] }),
    await call('workflow_deploy', { workflow: text }),
  ]
  expect(replies.map(({ isError }) => !!isError)).toEqual([false, false, true, true])
  expect((await now()).nodes[3].parameters).toMatchObject({
    url: 'https://other.invalid',
    headerParameters: { parameters: [{ value: token }] },
  })
  replies.push(await call('workflow_edit', { id, edits: [{ node: 'Call', set: { headerParameters: null } }] }))
  expect(text + JSON.stringify(replies)).not.toContain(token)
})

test('history lists each change, and rollback restores a changed or deleted workflow', async () => {
  const { id, before, now } = await stored()
  const env = { ...n8n.env, FLOWJIG_HOME: folder() }
  const edits = [
    { remove: 'Greet' },
    { remove: 'Shout' },
    { link: 'Hook -> Call' },
    { set: { 'settings.errorWorkflow': id } },
  ]
  expect((await cli(['edit', id, ...edits.map((each) => JSON.stringify(each))], { env })).stderr).toBe('')
  expect((await now()).pinData).toEqual({})
  await cli(['rollback', id], { env })
  expect(content(await now())).toEqual(content(before))

  await cli(['delete', id, '--confirm'], { env })
  const { versions } = (await cli(['history', '--json'], { env })).json
  expect(versions.map(({ reason }) => reason)).toEqual(['delete', 'rollback', 'edit'])
  const { workflowId } = (await cli(['rollback', id, '--json'], { env })).json
  expect(content((await cli(['export', workflowId], { env })).json)).toEqual(content(before))
})
