import { expect, test } from 'vitest'
import { app } from '../../../../test/harness.ts'
import { realN8n } from '../../../../test/n8n.ts'
import { callWebhook } from '../../n8n/webhooks.ts'

const n8n = await realN8n()

test('short forms do on a real n8n what they say', async () => {
  const name = n8n.unique('forms')
  const workflow = `name: ${name}
nodes:
  Hook: {webhook: {httpMethod: POST, path: ${name}, responseMode: responseNode}}
  Given:
    if:
      conditions:
        - {{ $json.body.qty }} exists
        - {{ $json.body.tags }} notEmpty
  Size:
    switch:
      rules:
        - conditions: {{ $json.body.qty }} > 9 and {{ $json.body.who }} startsWith A
          outputKey: big
  Price:
    set:
      assignments:
        total: {{ $json.body.qty * 2 }}
        qty (number): {{ $json.body.qty }}
        from: {who: {{ $json.body.who }}, list: [{{ $json.body.tags }}]}
  Reply:
    respondToWebhook:
      responseBody:
        order: {deep: {all: {{ $json }}}}
        text: Thanks: {{ $json.from.who }} #1
  Small: {respondToWebhook: {responseBody: {size: small}}}
  Refuse: {respondToWebhook: {responseBody: {error: missing}, options: {responseCode: 400}}}
links: |
  Hook -> Given.true -> Size.big -> Price -> Reply
  Size.fallback -> Small
  Given.false -> Refuse
`
  const { workflowId } = await app(n8n.options).invoke('workflow_deploy', { workflow, activate: true })
  const call = (body) => callWebhook(n8n.client, workflowId, { body })
  const who = 'A "B"\n'
  expect((await call({ qty: 10, tags: ['x'], who })).body).toEqual({
    order: { deep: { all: { total: 20, qty: 10, from: { who, list: [['x']] } } } },
    text: `Thanks: ${who} #1`,
  })
  expect((await call({ qty: 0, tags: 'x', who })).body).toEqual({ size: 'small' })
  expect(await call({ qty: 1, tags: [] })).toMatchObject({ status: 400, body: { error: 'missing' } })
  expect((await call({ tags: ['x'] })).status).toBe(400)
})
