import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { app, cli } from '../../../test/harness.ts'
import { realN8n } from '../../../test/n8n.ts'
import { listener } from '../../../test/n8n-listener.ts'
import { callWebhook } from './webhooks.ts'

const n8n = await realN8n()

/** Deploys and calls a workflow, and gives its execution once that has this status. */
async function run(nodes, body, status) {
  const { invoke } = app(n8n.options)
  const workflow = n8n.draft({ Hook: n8n.hook({ responseMode: 'onReceived' }), ...nodes })
  const { workflowId } = await invoke('workflow_deploy', { workflow, activate: true })
  await callWebhook(n8n.client, workflowId, { body })
  const latest = async () => (await invoke('workflow_executions', { id: workflowId })).executions[0]
  await expect.poll(async () => (await latest())?.status, { timeout: 30_000 }).toBe(status)
  return { invoke, id: (await latest()).id }
}

test('a failure is diagnosed briefly, with the item that caused it, and can be retried', async () => {
  let mended = false
  const api = await listener(({ url }, response) => response.writeHead(url === '/2' && !mended ? 401 : 200).end('{}'))
  const nodes = {
    Users: { splitOut: { fieldToSplitOut: 'body.users' } },
    Get: { httpRequest: { url: `${api.url}/{{ $json.id }}` } },
  }
  const users = [{ id: 1 }, { id: 2, password: 'correct-horse-9', story: 'long '.repeat(5000) }]
  const { invoke, id } = await run(nodes, { users }, 'error')

  const { diagnosis } = await invoke('execution_get', { id })
  expect(diagnosis).toMatchObject({
    node: 'Get',
    input: { id: 2 },
    fix: expect.stringContaining('refused the credential'),
  })
  const { steps } = await invoke('execution_get', { id, data: true })
  expect(steps[1]).toMatchObject({ node: 'Users', items: 2, data: [{ id: 1 }, { password: '[redacted]' }] })
  const { stdout } = await cli(['diagnose', id], { env: n8n.env })
  expect(stdout).toContain('Failed at "Get": Authorization failed')
  expect(stdout).not.toContain('correct-horse-9')
  expect(countTokens(stdout)).toBeLessThan(300)

  mended = true
  await expect(invoke('execution_retry', { id }, { kind: 'agent' })).rejects.toThrow('A person must approve')
  expect(await invoke('execution_retry', { id })).toMatchObject({ status: 'success', mode: 'retry' })
})

test.each([
  [{ code: { mode: 'runOnceForEachItem', jsCode: 'return { n: $json.body.a.b }' } }, 'guard it with ?.'],
  [{ set: { assignments: { 'n (number)': '{{ $json.body.word }}' } } }, 'another type'],
  [{ httpRequest: { url: '{{ $json.body.link }}' } }, 'URL came out empty'],
])('the likely fix fits the failure (%#)', async (node, fix) => {
  const { invoke, id } = await run({ Node: node }, { word: 'ten' }, 'error')
  const { diagnosis } = await invoke('execution_get', { id })
  expect(diagnosis).toMatchObject({ node: 'Node', input: { body: { word: 'ten' } }, fix: expect.stringContaining(fix) })
})

test('a running execution is listed, and can be stopped', async () => {
  const { invoke, id } = await run({ Pause: { wait: { amount: 60, unit: 'seconds' } } }, {}, 'running')
  expect((await invoke('execution_stop', { id })).status).toBe('canceled')
})
