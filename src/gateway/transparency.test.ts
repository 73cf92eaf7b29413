import { once } from 'node:events'
import { createServer } from 'node:http'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { app, cli, folder } from '../../test/harness.ts'
import { eventually, gatewayClient, httpClient, serve, stdioClient } from '../../test/serve.ts'
import { everythingServer, filesystemServer, homeWith, networkServer, probeServer } from '../../test/upstreams.ts'

const patient = { upstreamWaitMs: 60_000 }
const bare = ({ _meta, ttlMs, cacheScope, ...result }) => result
const handlers = {
  'sampling/createMessage': ({ params }) => ({
    role: 'assistant',
    model: 'stand-in',
    content: { type: 'text', text: `sampled ${params.maxTokens}` },
  }),
  'elicitation/create': ({ params }) => ({ action: 'accept', content: { word: `re: ${params.message}` } }),
}

async function hostOf(home, over, modern) {
  if (over === 'stdio') return gatewayClient(home, { modern, handlers })
  const server = await serve({ home })
  return httpClient(server.mcp, (await server.token()).token, { modern, handlers })
}

describe.each([
  ['stdio', false],
  ['stdio', true],
  ['HTTP', false],
  ['HTTP', true],
])('a host over %s (2026 generation: %s)', (over, modern) => {
  test('gets from the reference server what a direct client gets', async () => {
    const host = await hostOf(homeWith({ e: everythingServer() }, patient), over, modern)
    const direct = await stdioClient(everythingServer(), { handlers })
    const names = await host.tools()
    const listed = (await host.raw('tools/list')).tools
    for (const { execution: _, ...tool } of (await direct.raw('tools/list')).tools) {
      if (!tool.name.startsWith('trigger-'))
        expect(listed[names.indexOf(`e__${tool.name}`)]).toMatchObject({ ...tool, name: `e__${tool.name}` })
    }

    const calls = {
      'get-tiny-image': {},
      'get-structured-content': { location: 'Chicago' },
      'get-annotated-message': { messageType: 'error', includeImage: true },
      'get-resource-links': { count: 2 },
      'get-sum': { a: 'no number' },
      echo: { message: 'A "long" line, é 😀\n'.repeat(60_000) },
      'trigger-sampling-request': { prompt: 'hello', maxTokens: 12 },
    }
    for (const [name, input] of Object.entries(calls)) {
      const through = await host.raw('tools/call', { name: `e__${name}`, arguments: input })
      expect(bare(through), name).toEqual(await direct.raw('tools/call', { name, arguments: input }))
    }

    const { resources } = await direct.raw('resources/list')
    expect((await host.raw('resources/list')).resources).toEqual(expect.arrayContaining(resources))
    const { resourceTemplates } = await direct.raw('resources/templates/list')
    expect((await host.raw('resources/templates/list')).resourceTemplates).toEqual(
      expect.arrayContaining(resourceTemplates),
    )
    const read = { uri: resources[0].uri }
    expect(bare(await host.raw('resources/read', read))).toEqual(await direct.raw('resources/read', read))
    expect((await host.readResource({ uri: 'demo://resource/dynamic/blob/3' })).contents[0].blob).toBeTruthy()
    await expect(host.readResource({ uri: 'nowhere://x' })).rejects.toThrow('nowhere://x')

    const prompt = { name: 'args-prompt', arguments: { city: 'Oslo' } }
    expect(bare(await host.raw('prompts/get', { ...prompt, name: 'e__args-prompt' }))).toEqual(
      await direct.raw('prompts/get', prompt),
    )
    const argument = { name: 'department', value: 'E' }
    const { completion } = await host.complete({ ref: { type: 'ref/prompt', name: 'e__completable-prompt' }, argument })
    expect(completion.values).toEqual(['Engineering'])

    const progress = []
    const onprogress = (step) => progress.push(step)
    await host.text('e__trigger-long-running-operation', { duration: 0.4, steps: 4 }, { onprogress })
    expect(progress.slice(0, 3)).toEqual([1, 2, 3].map((step) => ({ progress: step, total: 4 })))

    if (modern) await host.listen({ resourceSubscriptions: [read.uri] })
    else await host.subscribeResource(read)
    await host.text('e__toggle-subscriber-updates')
    await eventually(() => host.heard.map(({ params }) => params?.uri)).toContain(read.uri)
  })

  test('gets unknown keys, protocol errors, questions and list changes as they were sent', async () => {
    const host = await hostOf(homeWith({ p: probeServer() }, patient), over, modern)
    expect((await host.raw('tools/list')).tools).toContainEqual({
      name: 'p__mirror',
      description: 'The mirror tool.',
      inputSchema: { type: 'object', 'x-vendor': [1] },
      annotations: { readOnlyHint: false, vendorHint: true },
      vendor: { tier: 2 },
    })
    const result = {
      content: [
        { type: 'image', data: 'AAAA', mimeType: 'image/png', vendor: 1 },
        { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
        { type: 'resource', resource: { uri: 'a://b', blob: 'AAAA' } },
      ],
      structuredContent: { rows: [1, null] },
      unheardOf: { deep: true },
      _meta: { 'vendor/trace': 'abc' },
    }
    expect(await host.raw('tools/call', { name: 'p__mirror', arguments: { result } })).toMatchObject(result)
    await expect(host.text('p__reject')).rejects.toMatchObject({
      code: -32050,
      message: 'Out of stock',
      data: { sku: 7 },
    })
    const traced = await host.raw('tools/call', { name: 'p__meta', _meta: { traceparent: '00-1' } })
    expect(JSON.parse(traced.content[0].text)).toEqual({ traceparent: '00-1' })
    expect(await host.text('p__ask', { message: 'Which?' })).toBe('re: Which?')

    if (modern) await host.listen({ toolsListChanged: true })
    host.heard.length = 0
    await host.text('p__grow')
    await eventually(() => host.heard.map(({ method }) => method)).toContain('notifications/tools/list_changed')
    expect(await host.tools()).toContain('p__grown')
  })
})

test.each(['http', 'sse', 'ws'])('the reference server works over %s, with a header from a variable', async (type) => {
  const { url } = await networkServer('everything', type, { env: { UPSTREAM_KEY: 'open-sesame' } })
  // No type is given: it is told from the address, or by trying.
  const home = homeWith({ e: { url, headers: { 'x-key': '${MY_KEY}' } } })
  const host = await gatewayClient(home, { handlers, env: { MY_KEY: 'open-sesame' } })
  expect(await host.text('e__echo', { message: 'hi' })).toBe('Echo: hi')
  expect(await host.text('e__trigger-sampling-request', { prompt: 'a', maxTokens: 5 })).toContain('sampled 5')
  const refused = await cli(['upstream', 'check'], { env: { FLOWJIG_HOME: home, MY_KEY: 'wrong' } })
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringContaining('401') })
})

test('upstreams that speak only the 2026 generation serve a host of 2025', async () => {
  const { url } = await networkServer('probe', 'stateless')
  const host = await gatewayClient(homeWith({ web: { url }, pipe: probeServer({}, 'stateless-stdio') }), { handlers })
  for (const name of ['web', 'pipe']) expect(await host.text(`${name}__ask`, { message: name })).toBe(`re: ${name}`)
  await host.text('pipe__grow')
  await eventually(host.tools).toContain('pipe__grown')
})

test('an argument that a 2026 upstream wants in a header is sent there too', async () => {
  const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) })
  const make = () => {
    const server = new McpServer({ name: 'routed', version: '1' })
    server.registerTool('where', { inputSchema }, ({ region }) => ({ content: [{ type: 'text', text: region }] }))
    return server
  }
  const server = createServer(toNodeHandler(createMcpHandler(make, { legacy: 'reject' })))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const { invoke } = app({ home: homeWith({ r: { url: `http://127.0.0.1:${server.address().port}/mcp` } }) })
  for (const region of ['eu', ' Zürich\r\n'])
    expect((await invoke('r__where', { region })).content[0].text).toBe(region)
})

test('log lines reach a host at the level that it asked for', async () => {
  const host = await gatewayClient(homeWith({ p: probeServer() }))
  await host.setLoggingLevel('warning')
  await host.text('p__log')
  await eventually(() => host.heard.flatMap(({ params }) => params?.level ?? [])).toEqual(['error'])
})

test('tools of one name stay apart, under names that hosts accept and that do not change', async () => {
  const odd = `team:${'x'.repeat(55)}`
  const servers = { plain: probeServer({ PROBE_NAME: 'plain' }), [odd]: probeServer({ PROBE_NAME: 'odd' }) }
  const host = await gatewayClient(homeWith(servers, patient))
  const names = (await host.tools()).filter((name) => name.endsWith('__search'))
  expect(names).toEqual(['plain__search', expect.stringMatching(/^team_[\w-]{1,37}__search$/)])
  expect(await Promise.all(names.map((name) => host.text(name)))).toEqual(['plain', 'odd'])
  const alone = await gatewayClient(homeWith({ [odd]: servers[odd] }))
  expect(await alone.text(names[1])).toBe('odd')
})

test('the prefix can be dropped, and a tool that is filtered out can be neither seen nor called', async () => {
  const root = folder({ 'a.txt': 'alpha' })
  const files = { ...filesystemServer(root), prefix: false, tools: ['read_*', 'write_file'], exclude: ['write_*'] }
  const host = await gatewayClient(homeWith({ files }, patient))
  expect(await host.text('read_text_file', { path: `${root}/a.txt` })).toBe('alpha')
  expect(await host.text('files__read_text_file', { path: `${root}/a.txt` })).toBe('alpha')
  expect(await host.tools()).not.toContain('write_file')
  for (const name of ['write_file', 'files__write_file', 'list_directory']) {
    await expect(host.text(name)).rejects.toThrow(`There is no tool ${name}`)
  }
})

test('an upstream without a prefix cannot take the name of another’s tool', async () => {
  const first = { ...probeServer({ PROBE_NAME: 'first', PROBE_ALIAS: 'second__search' }), prefix: false }
  const host = await gatewayClient(
    homeWith({ first, second: { ...probeServer({ PROBE_NAME: 'second' }), prefix: false } }, patient),
  )
  const names = (await host.tools()).filter((name) => /^(\w+__)?search$/.test(name))
  expect(names).toEqual(['search', 'first__second__search', 'second__search'])
  expect(await Promise.all(names.map((name) => host.text(name)))).toEqual(['first', 'first', 'second'])
})

test('in search mode hundreds of tools cost two, and read-only still holds', async () => {
  const servers = { e: everythingServer(), p: probeServer({ PROBE_TOOLS: '450', PROBE_NAME: 'p' }) }
  const home = homeWith(servers, { ...patient, upstreamTools: 'search' })
  const host = await gatewayClient(home)
  const names = await host.tools()
  expect(names).toEqual(expect.arrayContaining(['upstream_search', 'upstream_call']))
  expect(names.filter((name) => name.includes('__'))).toEqual([])
  expect(await host.text('upstream_search', { query: 'sum of two numbers', limit: 1 })).toMatch(
    /^e__get-sum: .*\n\{.*"a"/,
  )
  expect(await host.text('upstream_search', { query: 'report 449', limit: 1 })).toMatch(/^p__report_449/)
  const image = await host.raw('tools/call', { name: 'upstream_call', arguments: { name: 'e__get-tiny-image' } })
  expect(image.content.map(({ type }) => type)).toContain('image')

  const reader = await gatewayClient(home, { args: ['--read-only'] })
  expect(await reader.text('upstream_call', { name: 'p__search' })).toBe('p')
  expect(await reader.text('upstream_call', { name: 'p__crash' })).toContain('There is no tool p__crash')
})

test('resources and prompts can be listed and read by tool', async () => {
  const host = await gatewayClient(homeWith({ e: everythingServer() }))
  expect(await host.text('upstream_resources', { upstream: 'e' })).toContain(
    'demo://resource/dynamic/text/{resourceId}',
  )
  expect(await host.text('upstream_resources', { upstream: 'e', uri: 'demo://resource/dynamic/text/2' })).toContain(
    'Resource 2',
  )
  expect(await host.text('upstream_prompts', { upstream: 'e' })).toContain('args-prompt(city, state?)')
  expect(
    await host.text('upstream_prompts', { upstream: 'e', name: 'args-prompt', arguments: { city: 'Oslo' } }),
  ).toContain('Oslo')
  expect(await host.text('upstream_prompts', { upstream: 'x' })).toBe('There is no upstream x. There are: e.')
})
