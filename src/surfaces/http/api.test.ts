import { createParser } from 'eventsource-parser'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { gated } from '../../../test/gate.ts'
import { app } from '../../../test/harness.ts'
import { eventually, serve } from '../../../test/serve.ts'
import { everythingServer, homeWith } from '../../../test/upstreams.ts'

const signInOf = (server) => server.console.split('#token=')[1]

function client(server, token = signInOf(server)) {
  const send = (path, init = {}) =>
    fetch(server.api + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } })
  const post = async (name, input) => {
    const response = await send(`/${name}`, {
      method: 'POST',
      body: typeof input === 'string' ? input : JSON.stringify(input),
    })
    return { status: response.status, body: await response.json() }
  }
  /** The events of a stream, as they come. */
  const listen = async (path, init = {}) => {
    const [heard, stop] = [[], new AbortController()]
    onTestFinished(() => stop.abort())
    const parser = createParser({ onEvent: ({ event, data }) => heard.push({ event, ...JSON.parse(data) }) })
    const { body } = await send(path, { ...init, headers: { accept: 'text/event-stream' }, signal: stop.signal })
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: parser.feed }))
      .catch(() => {})
    return heard
  }
  return { send, post, listen }
}

test('every route needs a token, and a mistake gets its status and its cause', async () => {
  const server = await serve()
  for (const path of ['', '/', '/openapi.json', '/events', '/macro_list', '/no/such']) {
    expect((await fetch(server.api + path)).status, path).toBe(401)
  }
  const { send, post } = client(server)
  expect(await (await send('')).json()).toMatchObject({ kind: 'person', role: 'admin', remote: false })
  expect(await post('macro_list', undefined)).toEqual({ status: 200, body: { total: 0, macros: [] } })
  expect((await post('macro_list', '\uFEFF{"limit": 1}\r\n')).status).toBe(200)
  const failure = (status, code, message) => ({
    status,
    body: { error: { code, message: expect.stringContaining(message) } },
  })
  expect(await post('macro_list', '{limit')).toEqual(failure(400, 'usage', 'not JSON'))
  expect(await post('macro_list', { limit: 'x' })).toEqual(failure(400, 'usage', 'limit'))
  expect(await post('nothing', {})).toEqual(failure(404, 'not-found', 'nothing'))
  expect((await send('/macro_list')).status).toBe(405)
  expect((await send('/macro_list', { method: 'POST', headers: { origin: 'http://example.com' } })).status).toBe(403)
})

test('the OpenAPI document resolves, and describes what the routes take and give', async () => {
  const server = await serve({ home: homeWith({ e: everythingServer() }, { upstreamWaitMs: 60_000 }) })
  const { send, post } = client(server)
  const text = await (await send('/openapi.json')).text()
  const document = JSON.parse(text)
  for (const [, pointer] of text.matchAll(/"\$ref":"#\/([^"]*)"/g)) {
    expect(
      pointer.split('/').reduce((part, key) => part?.[key], document),
      pointer,
    ).toBeDefined()
  }
  const { schemas } = document.components
  expect(z.fromJSONSchema(schemas.metrics_output).safeParse((await post('metrics', {})).body).error).toBeUndefined()
  expect(schemas.e__echo_input.required).toEqual(['message'])
  expect((await post('e__echo', { message: 'hi' })).body.content[0].text).toBe('Echo: hi')
})

test('an agent’s token approves nothing, and --read-only holds for the API too', async () => {
  const { home, planned, status } = gated()
  const task = await planned()
  const server = await serve({ home })
  const agent = client(server, (await server.token({ role: 'admin' })).token)
  for (const [name, input] of Object.entries({ gate_approve: { task }, token_create: { kind: 'person' } })) {
    expect((await agent.post(name, input)).status, name).toBe(403)
  }
  const readOnly = client(await serve({ home, args: ['--read-only'] }))
  expect((await readOnly.post('gate_approve', { task })).body.error.message).toContain('--read-only')
  expect((await status(task)).awaitsApproval).toBe(true)
  expect((await client(server).post('gate_approve', { task })).body.state).toBe('ready')
})

test('progress is streamed, and another process’s calls are pushed to their own workspace only', async () => {
  const server = await serve()
  const { listen } = client(server)
  const [own, foreign] = await Promise.all(
    ['default', 'other'].map(async (workspace) =>
      client(server, (await server.token({ role: 'viewer', workspace })).token).listen('/events'),
    ),
  )
  await eventually(() => [own[0], foreign[0]]).toEqual([{ event: 'ready' }, { event: 'ready' }])
  await app({ home: server.home }).invoke('macro_save', { id: 'one', macro: { steps: [{ id: 'a', value: 1 }] } })
  await eventually(() => own).toContainEqual({
    event: 'activity',
    names: expect.arrayContaining(['macro_save']),
    changed: true,
  })

  const run = await listen('/macro_run', { method: 'POST', body: '{"id": "one"}' })
  await eventually(() => run.at(-1)).toMatchObject({ event: 'result', status: 'success' })
  expect(run[0]).toEqual({ event: 'progress', message: expect.stringMatching(/^Run /) })
  const missing = await listen('/macro_run', { method: 'POST', body: '{"id": "two"}' })
  await eventually(() => missing).toMatchObject([{ event: 'error', error: { code: 'not-found' } }])
  await eventually(() => own.flatMap(({ names }) => names)).toContain('macro_run')
  expect(foreign).toEqual([{ event: 'ready' }])
})

test('the pages come under a strict policy, and no other file is served', async () => {
  const { url } = await serve()
  const page = await fetch(`${url}/macros/edit/any`, { headers: { accept: 'text/html' } })
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';(?!.*unsafe)/)
  const script = await fetch(url + /src="(\/assets\/[^"]+)"/.exec(await page.text())[1])
  expect(Object.fromEntries(script.headers)).toMatchObject({
    'content-encoding': 'gzip',
    'x-content-type-options': 'nosniff',
  })
  for (const path of ['/assets/none.js', '/assets/..%2f..%2fcli.js']) expect((await fetch(url + path)).status).toBe(404)
})
