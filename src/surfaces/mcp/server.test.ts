import { pathToFileURL } from 'node:url'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, test } from 'vitest'
import { cli, folder } from '../../../test/harness.ts'
import { gatewayClient, stdioClient } from '../../../test/serve.ts'
import { program } from '../../../test/upstreams.ts'

test('the default tool list stays within 5,000 tokens', async () => {
  const { tools } = await (await gatewayClient(folder())).raw('tools/list')
  expect(tools.length).toBeGreaterThan(30)
  expect(countTokens(JSON.stringify(tools))).toBeLessThanOrEqual(5000)
})

test('toolsets and read-only decide what is listed and what can be called', async () => {
  const host = await gatewayClient(folder(), { args: ['--toolsets', 'macros,admin', '--read-only'] })
  const { tools } = await host.listTools()
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['upstream_list', 'audit_list']))
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([])
  for (const name of ['upstream_remove', 'node_search', 'token_list']) {
    await expect(host.text(name)).rejects.toMatchObject({ code: -32602, message: `There is no tool ${name}.` })
  }
  expect(await (await gatewayClient(folder())).tools()).not.toContain('audit_list')
  expect((await cli(['mcp', '--toolsets', 'nonsense'])).status).toBe(2)
})

test('lines that are no requests get an error, and the next request its answer', async () => {
  const lines = [
    '{not json',
    '"text"',
    '{"id":1,"method":"x/y"}',
    '{"id":2,"method":"ping","params":[]}',
    '{"id":3,"method":"ping"}\r',
  ]
  const { stdout, status } = await cli(['mcp'], { stdin: `${lines.join('\n')}\n` })
  const answers = stdout
    .trim()
    .split('\n')
    .map(JSON.parse)
    .map(({ id, error }) => `${id} ${error?.code ?? 'ok'}`)
  expect(answers.sort()).toEqual(['1 -32601', '2 -32600', '3 ok', 'null -32600', 'null -32700'])
  expect(status).toBe(0)
})

async function sample(modern, handlers = {}) {
  const server = { command: process.execPath, args: program('sample-capability'), env: { FLOWJIG_HOME: folder() } }
  const host = await stdioClient(server, { modern, handlers })
  return { host, steps: async () => JSON.parse(await host.text('steps')) }
}

const approve = { action: 'accept', content: { approve: true } }

describe.each([false, true])('2026 generation: %s', (modern) => {
  test('a question in the middle of a call waits in place, so no step runs twice', async () => {
    const asked = []
    const { host } = await sample(modern, {
      'elicitation/create': ({ params }) => asked.push(params.message) && approve,
    })
    const progress = []
    const { content } = await host.callTool(
      { name: 'release' },
      { onprogress: ({ message }) => message && progress.push(message) },
    )
    expect(content).toMatchObject([{ text: '{"steps":["build","publish","publish"]}' }, { type: 'image' }])
    expect(asked).toEqual(['Publish?', 'Publish?'])
    expect(progress).toContain('built')
  })

  test.each([{ action: 'decline' }, { action: 'cancel' }, { action: 'accept', content: { approve: false } }])(
    '%j is no yes',
    async (answer) => {
      const { host, steps } = await sample(modern, { 'elicitation/create': () => answer })
      expect(await host.callTool({ name: 'publish' })).toMatchObject({
        isError: true,
        content: [{ text: 'The person said no to: Publish?' }],
      })
      expect(await steps()).toEqual([])
    },
  )

  test('a host that cannot ask is told how the person can allow it', async () => {
    const { host } = await sample(modern)
    expect(await host.text('publish')).toContain('FLOWJIG_ALLOW=activate')
  })

  test('resources, prompts, instructions, roots and extensions are served', async () => {
    const root = folder()
    const { host } = await sample(modern, { 'roots/list': () => ({ roots: [{ uri: pathToFileURL(root).href }] }) })
    expect(host.getInstructions()).toBe('Plan first.')
    expect(JSON.parse(await host.text('roots'))).toEqual([root])
    expect((await host.listResources()).resources).toEqual([
      { uri: 'notes://a%20b', name: 'A', mimeType: 'text/plain' },
    ])
    expect((await host.listResourceTemplates()).resourceTemplates).toMatchObject([{ uriTemplate: 'notes://{id}' }])
    expect((await host.readResource({ uri: 'notes://a%20b' })).contents).toMatchObject([{ text: 'found' }])
    await expect(host.readResource({ uri: 'notes://c' })).rejects.toMatchObject({ code: -32602, message: 'No note c.' })
    expect((await host.getPrompt({ name: 'greet', arguments: { who: 'you' } })).messages[0].content.text).toBe(
      'Hello you',
    )
    await expect(host.getPrompt({ name: 'greet' })).rejects.toThrow('needs who')
    expect(host.getServerCapabilities().extensions).toEqual({ 'example/count': {} })
    expect(await host.raw('count/get', { n: 1 })).toMatchObject({ next: 2 })
  })
})

test('an answer counts once, and only with the state that came with its question', async () => {
  const { host, steps } = await sample(true, { 'elicitation/create': () => approve })
  const call = (client, more) => client.raw('tools/call', { name: 'publish', ...more }, { allowInputRequired: true })
  const { inputRequests, requestState } = await call(host)
  const inputResponses = { [Object.keys(inputRequests)[0]]: approve }
  expect(await call(host, { inputResponses })).toHaveProperty('inputRequests')
  expect(await steps()).toEqual([])
  await call(host, { inputResponses, requestState })
  await expect(call(host, { inputResponses, requestState })).rejects.toThrow('unknown or has expired')
  expect(await steps()).toEqual(['publish'])
})
