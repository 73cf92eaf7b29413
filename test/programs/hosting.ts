import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { localhostHostValidation, NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { createMcpHandler, type Server, type Transport } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { WebSocketServer } from 'ws'

type Make = () => Server

function streamable(make: Make): RequestListener {
  const sessions = new Map<unknown, NodeStreamableHTTPServerTransport>()
  const checkHost = localhostHostValidation()
  return async (request, response) => {
    if (!checkHost(request, response)) return
    const id = request.headers['mcp-session-id']
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end()
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
    })
    await make().connect(transport)
    await transport.handleRequest(request, response)
  }
}

function sse(make: Make): RequestListener {
  const sessions = new Map<unknown, SSEServerTransport>()
  return async (request, response) => {
    const id = new URLSearchParams(request.url?.split('?')[1]).get('sessionId')
    if (request.method === 'POST')
      return sessions.get(id)?.handlePostMessage(request, response) ?? response.writeHead(404).end()
    const transport = new SSEServerTransport('/messages', response)
    sessions.set(transport.sessionId, transport)
    await make().connect(transport as Transport)
  }
}

const stateless = (make: Make) => toNodeHandler(createMcpHandler(make, { legacy: 'reject' })) as RequestListener

const listeners: Record<string, (make: Make) => RequestListener> = { http: streamable, sse, stateless }

/**
 * Serves an MCP server on loopback and prints its address, or serves it on stdio. The `stateless` kinds speak
 * only the 2026 generation. With UPSTREAM_KEY set, each request must carry it in an x-key header.
 */
export async function host(make: Make, transport = 'stdio', port = '0'): Promise<void> {
  if (transport === 'stdio') return make().connect(new StdioServerTransport())
  if (transport === 'stateless-stdio') return void serveStdio(make, { legacy: 'reject' })
  const listener = listeners[transport]?.(make)
  const allowed = ({ headers }: IncomingMessage) => headers['x-key'] === process.env.UPSTREAM_KEY
  const server = createServer((request, response) =>
    allowed(request) ? listener?.(request, response) : response.writeHead(401).end(),
  )
  if (transport === 'ws') {
    const sockets = new WebSocketServer({
      server,
      verifyClient: ({ req }: { req: IncomingMessage }) => allowed(req),
    })
    sockets.on('connection', (socket) => {
      const link: Transport = {
        start: async () => {},
        send: async (message) => socket.send(JSON.stringify(message)),
        close: async () => socket.close(),
      }
      void make().connect(link)
      socket.on('message', (data) => link.onmessage?.(JSON.parse(String(data)))).on('close', () => link.onclose?.())
    })
  }
  await once(server.listen(Number(port), '127.0.0.1'), 'listening')
  const bound = (server.address() as AddressInfo).port
  console.log(JSON.stringify({ port: bound, url: `${transport === 'ws' ? 'ws' : 'http'}://127.0.0.1:${bound}/mcp` }))
}
