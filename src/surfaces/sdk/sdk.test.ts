import { expect, onTestFinished, test } from 'vitest'
import { folder } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import {
  ApiError,
  Flowjig,
  FlowjigError,
  fixWorkflow,
  fromDraft,
  GuardError,
  toDraft,
  ValidationError,
  validateWorkflow,
} from './index.ts'

const n8n = await realN8n()

function open(options = {}) {
  const jig = new Flowjig({ home: folder(), ...options })
  onTestFinished(() => jig.close())
  return jig
}

const greeting = (read = '$json.body.name', path = 'hello') => `
name: ${path}
nodes:
  Hook:
    webhook: {httpMethod: POST, path: ${path}, responseMode: lastNode}
  Greet:
    set:
      assignments: {message: "Hello {{ ${read} }}"}
links: Hook -> Greet`

test('checks, repairs and converts with no Flowjig and no n8n', async () => {
  const broken = await fromDraft(greeting('$json.name'))
  const before = structuredClone(broken)
  expect(await validateWorkflow(broken)).toMatchObject({
    valid: false,
    issues: [{ rule: 'webhook-field', node: 'Greet' }],
  })

  const { workflow, fixes, issues } = await fixWorkflow(broken)
  expect([fixes.length, issues, broken]).toEqual([1, [], before])
  expect(await fromDraft(await toDraft(workflow))).toEqual(await fromDraft(greeting()))
})

test.each([null, undefined, 7, [], { nodes: 'none' }])('gives issues for %j', async (odd) => {
  expect((await validateWorkflow(odd)).valid).toBe(false)
})

test('takes a workflow through its whole life', async () => {
  const jig = open(n8n.options)
  const name = n8n.unique('sdk')
  expect((await jig.trial(greeting(undefined, name), { input: { body: { name: 'Ada' } } })).response.body).toEqual({
    message: 'Hello Ada',
  })

  const { workflowId } = await jig.deploy(greeting(undefined, name))
  expect(await jig.list({ name })).toMatchObject([{ id: workflowId, active: false }])
  const { webhooks } = await jig.activate(workflowId)
  const reply = await fetch(webhooks[0].url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"name":"Bo"}',
  })
  expect(await reply.json()).toEqual({ message: 'Hello Bo' })

  await expect.poll(() => jig.executions(workflowId, { limit: 1 }), { timeout: 20_000 }).toHaveLength(1)
  const [{ id }] = await jig.executions(workflowId)
  expect(await jig.execution(id)).toMatchObject({ status: 'success' })

  const tag = await jig.createTag('sdk-test')
  expect(await jig.listTags()).toContainEqual(tag)
  expect(await jig.tag(workflowId, [tag.id])).toEqual([tag])
  expect(await jig.untag(workflowId, [tag.id])).toEqual([])

  await jig.deactivate(workflowId)
  expect(await jig.get(workflowId)).toMatchObject({ name, active: false })
  await expect(jig.delete(workflowId)).rejects.toBeInstanceOf(GuardError)
  await jig.delete(workflowId, { confirm: true })
  await expect(jig.get(workflowId)).rejects.toSatisfy((error) => error instanceof ApiError && error.statusCode === 404)
})

test('throws errors of its own classes', async () => {
  const jig = open(n8n.options)
  await expect(jig.build('  ')).rejects.toBeInstanceOf(GuardError)
  await expect(jig.deploy(greeting('$nope'))).rejects.toSatisfy(
    (error) =>
      error instanceof ValidationError && error instanceof FlowjigError && error.issues[0].rule === 'unknown-variable',
  )
  await jig.close()
  await expect(jig.list()).rejects.toThrow(/closed/)
})
