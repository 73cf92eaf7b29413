import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { cli } from '../../../test/harness.ts'
import { eventually, httpClient, serve } from '../../../test/serve.ts'
import { homeWith, isRunning, probeLog, probeServer } from '../../../test/upstreams.ts'

const hello = { id: 0, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {} } }
const slow = (id, input) => ({ id, method: 'tools/call', params: { name: 'p__slow', arguments: input } })

/** A request as it is written, which fetch would not allow for Host. */
function send({ url }, token, body, headers = {}, method = 'POST') {
  const all = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers }
  const sent = request(`${url}/mcp`, { method, headers: all, agent: false }).on('error', () => {})
  return sent.end(typeof body === 'string' ? body : JSON.stringify(body))
}

async function post(...request) {
  const [response] = await once(send(...request), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

const session = async (server, token) => ({
  'mcp-session-id': (await post(server, token, hello)).headers['mcp-session-id'],
})

test('a token is made, used, listed and revoked from the command line, and is stored nowhere', async () => {
  const server = await serve()
  const { env, home } = server
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/)
  const { id, token } = (await cli(['token', 'create', 'laptop', '--role', 'runner', '--json'], { env })).json
  const own = await session(server, token)
  const [stream] = await once(send(server, token, '', own, 'GET'), 'response')
  const ended = once(stream.resume(), 'error')
  expect((await cli(['token', 'list'], { env })).stdout).toContain(`${id}  laptop  agent, runner in default`)
  for (const file of readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isFile())) {
    expect(readFileSync(join(home, file.name)).includes(token.slice(8))).toBe(false)
  }
  await cli(['token', 'revoke', id], { env })
  expect(await post(server, token, hello)).toMatchObject({ status: 401, body: expect.stringContaining('revoked') })
  await ended
})

test('a request needs a valid token, a known Host and its own Origin', async () => {
  const server = await serve({ args: ['--public-url', 'https://jig.example'] })
  const [{ token }, expired] = [await server.token(), await server.token({ days: 1e-9 })]
  const status = async (secret, headers) => (await post(server, secret, hello, headers)).status
  expect(await post(server, '', hello)).toMatchObject({
    status: 401,
    headers: { 'www-authenticate': expect.stringContaining('Bearer') },
  })
  expect([await status('guess'), await status(expired.token), await status(token)]).toEqual([401, 401, 200])
  for (const headers of [
    { host: 'other.example' },
    { host: 'localhost.other.example' },
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://localhost:1' },
  ]) {
    expect(await status(token, headers), JSON.stringify(headers)).toBe(403)
  }
  expect(await status(token, { origin: server.url })).toBe(200)
  expect(await status(token, { host: 'jig.example', origin: 'https://jig.example' })).toBe(200)
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401)
  const refusals = async () => (await cli(['audit', 'list', '--kind', 'access', '--json'], server)).json.events
  await eventually(refusals).toContainEqual(expect.objectContaining({ actor: 'unknown', outcome: 'denied' }))
})

test('serve says why it cannot start', async () => {
  const { port } = new URL((await serve()).url)
  expect(await cli(['serve', '--port', port])).toMatchObject({ status: 1, stderr: expect.stringContaining('in use') })
  // An address of the loopback network stands for one that others could reach.
  expect(await cli(['serve', '--host', '127.0.0.2'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--public-url'),
  })
})

test('rate and size are limited for each token', async () => {
  const server = await serve()
  const [tight, other] = [await server.token({ rate: 5, maxBytes: 2000 }), await server.token()]
  const own = await session(server, tight.token)
  const large = { id: 1, method: 'ping', params: { pad: 'x'.repeat(2000) } }
  expect((await post(server, tight.token, large, own)).status).toBe(413)
  expect((await post(server, tight.token, large, { ...own, 'transfer-encoding': 'chunked' })).status).toBe(413)
  const batch = Array.from({ length: 9 }, (_, id) => ({ id, method: 'ping' }))
  expect(await post(server, tight.token, batch, own)).toMatchObject({
    status: 429,
    headers: { 'retry-after': expect.stringMatching(/^\d+$/) },
  })
  const answered = await post(server, other.token, [large, ...batch], await session(server, other.token))
  expect(answered.body.match(/"result"/g)).toHaveLength(10)
})

test('a session belongs to its token, and malformed requests are told what is wrong', async () => {
  const server = await serve()
  const [{ token }, other] = [await server.token(), await server.token()]
  const own = await session(server, token)
  const ping = { id: 1, method: 'ping' }
  const statuses = [
    await post(server, other.token, ping, own),
    await post(server, token, ping),
    await post(server, token, '{', own),
    await post(server, token, '[]', own),
    await post(server, token, ping, { ...own, 'content-type': 'text/plain' }),
    await post(server, token, ping, { ...own, 'mcp-protocol-version': '1999-01-01' }),
    await post(server, token, { method: 'notifications/initialized' }, own),
    await post(server, token, '', own, 'DELETE'),
    await post(server, token, ping, own),
  ]
  expect(statuses.map(({ status }) => status)).toEqual([404, 400, 400, 400, 415, 400, 202, 200, 404])
})

test.each([false, true])('no MCP client can approve with its token (2026 generation: %s)', async (modern) => {
  const server = await serve()
  const handlers = { 'elicitation/create': () => ({ action: 'accept', content: { approve: true } }) }
  const connect = async (kind) =>
    httpClient(server.mcp, (await server.token({ role: 'admin', kind })).token, { modern, handlers })
  await expect(connect('person')).rejects.toThrow(/403|a person's/)
  const host = await connect('agent')
  const add = (input) => host.text('upstream_add', { name: 'a', ...input })
  const url = `${server.url}/nothing`
  expect(await add({ url })).toContain('A person must approve this')
  expect(await add({ command: 'x' })).toContain('a remote caller may not')
  expect(await add({ url, headers: { key: '${PATH}' } })).toContain('a remote caller may not')
})

test('a call that waits for an answer goes on only for the token that began it', async () => {
  const server = await serve({ home: homeWith({ p: probeServer() }) })
  const answer = { action: 'accept', content: { word: 'mine' } }
  const options = { modern: true, handlers: { 'elicitation/create': () => answer } }
  const [own, other] = await Promise.all(
    [1, 2].map(async () => httpClient(server.mcp, (await server.token()).token, options)),
  )
  const call = (host, more) =>
    host.raw('tools/call', { name: 'p__ask', arguments: { message: '?' }, ...more }, { allowInputRequired: true })
  const { inputRequests, requestState } = await call(own)
  const reply = { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: answer } }
  await expect(call(other, reply)).rejects.toThrow('unknown or has expired')
  expect((await call(own, reply)).content[0].text).toBe('mine')
})

test('two clients that send the same id at once each get their own reply', async () => {
  const server = await serve({ home: homeWith({ p: probeServer() }) })
  const { token } = await server.token()
  const sessions = [await session(server, token), await session(server, token)]
  const replies = await Promise.all(
    sessions.map((own, n) => post(server, token, slow(1, { ms: 200 - 150 * n, word: `for ${n}` }), own)),
  )
  expect(replies.map(({ body }) => JSON.parse(body))).toMatchObject(
    [0, 1].map((n) => ({ id: 1, result: { content: [{ text: `for ${n}` }] } })),
  )
})

test('fifty clients that vanish in the middle of a call leave one process and no call behind', async () => {
  const log = probeLog()
  const server = await serve({ home: homeWith({ p: probeServer(log.env) }) })
  const { token } = await server.token()
  const open = []
  for (let n = 0; n < 50; n++) {
    const own = await session(server, token)
    open.push(send(server, token, '', own, 'GET'), send(server, token, slow(1, { ms: 600_000 }), own))
  }
  const modern = await httpClient(server.mcp, token, { modern: true })
  modern.text('p__slow', { ms: 600_000 }).catch(() => {})
  const metrics = async () =>
    (await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text()
  await eventually(() => log.lines('slow began')).toHaveLength(51)
  expect(await metrics()).toContain('\nflowjig_calls_in_flight 51\n')

  for (const each of open) each.destroy()
  await modern.close()
  await eventually(() => log.lines('slow cancelled')).toHaveLength(51)
  expect(await metrics()).toContain('\nflowjig_calls_in_flight 0\n')
  expect(await (await httpClient(server.mcp, token)).text('p__slow', { ms: 1 })).toBe('done')
  expect(log.lines('started')).toHaveLength(1)
  await server.stop()
  expect(isRunning(Number(log.lines('started')[0].split(' ')[1]))).toBe(false)
})

test('a token keeps at most 1,000 abandoned sessions', async () => {
  const server = await serve()
  const { token } = await server.token()
  const first = await session(server, token)
  for (let round = 0; round < 20; round++) await Promise.all(Array.from({ length: 50 }, () => session(server, token)))
  expect((await post(server, token, { id: 1, method: 'ping' }, first)).status).toBe(404)
})
