import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { expect, onTestFinished, test } from 'vitest'
import { app } from '../../test/harness.ts'
import { homeWith } from '../../test/upstreams.ts'

/** An MCP server with its own authorization server: RFC 9728, 8414 and 7591, PKCE, and refresh tokens that work once. */
async function guardedServer() {
  const [access, refresh, codes] = [new Set(), new Set(), new Map()]
  const mcp = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer({ name: 'guarded', version: '1' })
      server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'signed in' }] }))
      return server
    }),
  )
  const issue = (set) => [...set.add(randomUUID())].at(-1)
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, origin)
    const json = (body, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    if (pathname === '/resource') return json({ resource: `${origin}/mcp`, authorization_servers: [origin] })
    if (pathname === '/.well-known/oauth-authorization-server') {
      const endpoints = {
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
      }
      return json({
        issuer: origin,
        ...endpoints,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      })
    }
    if (pathname === '/register') return json({ ...JSON.parse(await text(request)), client_id: 'registered' }, 201)
    if (pathname === '/authorize') {
      codes.set('code-1', query.get('code_challenge'))
      return response
        .writeHead(302, { location: `${query.get('redirect_uri')}?code=code-1&state=${query.get('state')}` })
        .end()
    }
    if (pathname === '/token') {
      const form = Object.fromEntries(new URLSearchParams(await text(request)))
      const granted = {
        authorization_code: () =>
          codes.get(form.code) === createHash('sha256').update(form.code_verifier).digest('base64url'),
        refresh_token: () => refresh.delete(form.refresh_token),
        client_credentials: () => request.headers.authorization === `Basic ${btoa('robot:its-secret')}`,
      }[form.grant_type]()
      if (!granted) return json({ error: 'invalid_grant' }, 400)
      return json({ token_type: 'Bearer', access_token: issue(access), refresh_token: issue(refresh) })
    }
    if (access.has(request.headers.authorization?.slice('Bearer '.length))) return mcp(request, response)
    response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const origin = `http://127.0.0.1:${server.address().port}`
  return { url: `${origin}/mcp`, access, refresh }
}

test('a person signs in once; the token is kept and renewed, and its loss says what to do', async () => {
  const { url, access, refresh } = await guardedServer()
  const home = homeWith({ g: { url } })
  const { runtime, context, invoke } = app({ home })
  expect((await invoke('upstream_check')).upstreams[0].problem).toContain('flowjig upstream login g')

  const browser = async (message) => {
    const address = new URL(message.split('\n')[1])
    expect((await fetch(`${address.searchParams.get('redirect_uri')}?code=forged&state=other`)).status).toBe(400)
    await fetch(address)
  }
  const { upstreams } = await runtime.invoke(
    'upstream_login',
    { name: 'g' },
    { caller: context.caller, progress: browser },
  )
  expect(upstreams).toMatchObject([{ state: 'connected', tools: 1 }])

  const later = app({ home })
  expect((await later.invoke('g__hello')).content[0].text).toBe('signed in')
  access.clear()
  const renewed = await Promise.all([1, 2, 3].map(() => later.invoke('g__hello')))
  expect(renewed.map(({ content }) => content[0].text)).toEqual(Array(3).fill('signed in'))
  access.clear()
  refresh.clear()
  await expect(later.invoke('g__hello')).rejects.toThrow('flowjig upstream login g')
})

test('client credentials need no person', async () => {
  const { url } = await guardedServer()
  const oauth = {
    grant: 'client_credentials',
    issuer: new URL(url).origin,
    clientId: 'robot',
    clientSecret: 'its-secret',
  }
  const { invoke } = app({ home: homeWith({ g: { url, oauth } }) })
  expect((await invoke('g__hello')).content[0].text).toBe('signed in')
})
