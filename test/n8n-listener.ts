import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** A server on loopback for one test. It notes each request, and answers with this JSON or by this function. */
export async function listener(reply = {}) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming
    const request = { method, url, headers, body: (await buffer(incoming)).toString() }
    requests.push(request)
    if (typeof reply === 'function') return reply(request, response)
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/**
 * A proxy in front of a real n8n. `meddle` sees each request with a function that passes it on. It gives back
 * `[status, body, headers]`, or nothing to break the connection.
 */
export const proxy = (target, meddle) =>
  listener(async (request, response) => {
    const pass = async () => {
      const { method, body } = request
      const { host: _, connection: __, 'content-length': ___, ...headers } = request.headers
      const answer = await fetch(target + request.url, { method, headers, body: body || undefined })
      const kept = [...answer.headers].filter(([name]) => /^(content-type|access-control)/.test(name))
      return [answer.status, await answer.text(), Object.fromEntries(kept)]
    }
    const [status, body, headers] = (await meddle(request, pass)) ?? []
    if (status) response.writeHead(status, headers).end(body)
    else response.destroy()
  })
