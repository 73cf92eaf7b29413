import { expect, test } from 'vitest'
import { gatewayClient, httpClient, serve } from '../../test/serve.ts'
import { homeWith, networkServer, probeServer } from '../../test/upstreams.ts'

// The SDK gives up after 60 s by default. This test only waits, so it has a file of its own.
test('a tool that takes 65 s finishes', { timeout: 180_000 }, async () => {
  const home = homeWith({ pipe: probeServer(), web: { url: (await networkServer('probe', 'http')).url } })
  const server = await serve({ home })
  const { token } = await server.token()
  const hosts = await Promise.all([
    gatewayClient(home),
    httpClient(server.mcp, token),
    httpClient(server.mcp, token, { modern: true }),
  ])
  const calls = hosts.flatMap((host) =>
    ['pipe__slow', 'web__slow'].map((name) => host.text(name, { ms: 65_000 }, { timeout: 150_000 })),
  )
  expect(await Promise.all(calls)).toEqual(Array(6).fill('done'))
})
