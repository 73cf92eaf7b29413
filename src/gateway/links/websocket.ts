import { once } from 'node:events'
import WebSocket from 'ws'
import { messageOf } from '../../core/errors.ts'
import type { Entry } from '../config.ts'
import { decode, encode, maxMessageBytes } from '../rpc/wire.ts'
import { type Link, type LinkEvents, Undelivered } from './link.ts'

export function openWebSocket({ url = '', headers }: Entry, events: LinkEvents): Link {
  const socket = new WebSocket(url, 'mcp', { headers, maxPayload: maxMessageBytes })
  const opened = once(socket, 'open').catch(() => {})
  socket.on('error', (error) =>
    events.lost(`Its socket failed: ${messageOf(error) || (error as { code?: string }).code}.`),
  )
  socket.on('close', (code) => events.lost(`It closed the socket with code ${code}.`))
  socket.on('message', (data: Buffer) => {
    try {
      events.message(decode(data))
    } catch {
      events.output(`${data.toString('utf8', 0, 1000)}\n`)
    }
  })
  return {
    async send(message) {
      if (socket.readyState === WebSocket.CONNECTING) await opened
      if (socket.readyState !== WebSocket.OPEN) throw new Undelivered('Its socket is closed.')
      socket.send(encode(message).join('').trimEnd())
    },
    async close() {
      socket.close()
      setTimeout(() => socket.terminate(), 300).unref()
    },
  }
}
