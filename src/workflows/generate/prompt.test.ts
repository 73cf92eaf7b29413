import { once } from 'node:events'
import { createServer } from 'node:http'
import fc from 'fast-check'
import { countTokens } from 'gpt-tokenizer'
import { expect, onTestFinished, test } from 'vitest'
import { readLabelled, serves } from '../../../bench/catalog/labels.ts'
import { app, mcp } from '../../../test/harness.ts'

const requests = readLabelled(new URL('../../../bench/catalog/requests.txt', import.meta.url))

test('over MCP it gives the syntax, the nodes and the traps, with no key and no n8n', async () => {
  const { call } = await mcp()
  const { text } = await call('workflow_prompt', {
    description: 'Take {id}, GET every page of https://example.com/rows and answer how many',
  })
  expect(text).toContain('A draft is YAML')
  expect(text).toContain('webhook: {responseMode: responseNode, httpMethod: POST')
  for (const trap of ['$json.body', 'No items stops the flow', '$pageCount']) expect(text).toContain(trap)
  expect(text).not.toContain('Luxon')
})

test('prompts hold the nodes that their requests need, in 1,900 tokens on average', async () => {
  const { invoke } = app()
  const prompts = await Promise.all(requests.map(({ text }) => invoke('workflow_prompt', { description: text })))
  const lacking = requests.filter(
    ({ wanted }, at) => !wanted.every((labels) => prompts[at].nodes.some((node) => serves(node, labels, true))),
  )
  expect(lacking.length, lacking.map(({ text }) => text).join('\n')).toBeLessThanOrEqual(requests.length / 10)
  expect(prompts.reduce((sum, { prompt }) => sum + countTokens(prompt), 0) / prompts.length).toBeLessThanOrEqual(1900)
})

test('what a request quotes, or names a field, brings in no node', async () => {
  const description = 'Take {email, table} and post "Check your Gmail and Stripe" to #weather'
  const { nodes } = await app().invoke('workflow_prompt', { description })
  expect(nodes.map(({ type }) => type).filter((type) => /gmail|stripe|postgres|weather|slack/i.test(type))).toEqual(
    expect.arrayContaining(['slack']),
  )
  expect(nodes.filter(({ type }) => /gmail|stripe|postgres|weather/i.test(type))).toEqual([])
})

test('any text gets a prompt with a trigger', async () => {
  const { invoke } = app()
  const words = fc.constantFrom(...requests.flatMap(({ text }) => text.split(' ')), '(', '\\', '\n', '每天')
  await fc.assert(
    fc.asyncProperty(fc.array(words, { minLength: 1 }), async (list) => {
      const { nodes } = await invoke('workflow_prompt', { description: `Please ${list.join(' ')}` })
      expect(nodes[0].type).toMatch(/Trigger$|^webhook$|^emailReadImap$/)
    }),
  )
})

test('an n8n that never answers does not hold a prompt back', async () => {
  const server = createServer(() => {})
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const { invoke } = app({ n8nBaseUrl: `http://127.0.0.1:${server.address().port}`, n8nApiKey: 'key' })
  expect((await invoke('workflow_prompt', { description: 'Post to Slack' })).prompt).toContain('slack: {')
})
