import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { parse } from 'yaml'

export interface Call {
  call: string
  body?: unknown
}

export interface Request {
  id: string
  api?: Record<string, { json?: unknown; text?: string; type?: string }>
  cases: { send: unknown; status: number; json: unknown; calls?: Call[] }[]
}

export const readRequests = (data: string): Request[] =>
  parse(readFileSync(join(data, 'requests', 'requests.yaml'), 'utf8'))

/** The API that a request speaks of, for real runs. Any other call is a 404. */
export async function serveApi({ api = {} }: Request) {
  const calls: Call[] = []
  const server = createServer(async (request, response) => {
    const call = `${request.method} ${request.url}`
    const body = await text(request)
    calls.push(body ? { call, body: JSON.parse(body) } : { call })
    const reply = api[call]
    response.writeHead(reply ? 200 : 404, { 'content-type': reply?.type ?? 'application/json' })
    response.end(reply?.text ?? JSON.stringify(reply?.json ?? {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, calls, close: () => server.close() }
}

/** The same API as a trial's outputs. */
export const outputsFor = ({ api = {} }: Request) => ({
  ...Object.fromEntries(Object.entries(api).map(([call, { json, text }]) => [call, text ?? json])),
  '* *': { $status: 404 },
})
