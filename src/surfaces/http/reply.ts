import type { ServerResponse } from 'node:http'
import { encode, type Message, writeParts } from '../../gateway/rpc/wire.ts'

/** Proxies and clients give up on a response that stays silent. */
const keepAliveMs = 15_000
const maxBacklogBytes = 2 ** 27

/** One HTTP response: plain JSON if the answer is all there is to say and comes soon, and otherwise an event stream. */
export class Reply {
  readonly #response: ServerResponse
  readonly #headers: Record<string, string>
  readonly #timer = setInterval(() => this.#write(': keep-alive\n\n'), keepAliveMs).unref()

  constructor(response: ServerResponse, sessionId: string) {
    this.#response = response
    this.#headers = { 'mcp-session-id': sessionId, 'cache-control': 'no-cache, no-transform' }
    response.on('close', () => clearInterval(this.#timer))
  }

  stream(): void {
    if (this.#response.headersSent) return
    this.#response.writeHead(200, { ...this.#headers, 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' })
    this.#response.flushHeaders()
  }

  readonly send = (message: Message): void => {
    const parts = encode(message)
    if (message.method !== undefined || this.#response.headersSent) {
      this.#write('event: message\ndata: ', ...parts, '\n')
      return
    }
    const length = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0)
    this.#response.writeHead(200, { ...this.#headers, 'content-type': 'application/json', 'content-length': length })
    writeParts(this.#response, parts)
    this.#response.end()
  }

  /** With nothing sent, an empty stream ends a cancelled request and a 202 takes note of a notification. */
  end(heldRequests: boolean): void {
    if (heldRequests) this.stream()
    if (!this.#response.headersSent) this.#response.writeHead(202)
    this.#response.end()
  }

  #write(...parts: (string | Buffer)[]): void {
    if (this.#response.writableEnded) return
    this.stream()
    if (this.#response.writableLength > maxBacklogBytes) this.#response.destroy()
    else writeParts(this.#response, parts)
  }
}
