// An upstream that does what the reference servers do not: it fails, hangs, crashes and sends unknown keys.
import { spawn } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server'
import { host } from './hosting.ts'

const { PROBE_ALIAS, PROBE_LOG, PROBE_NAME, PROBE_STUBBORN, PROBE_TOOLS = '0' } = process.env
const note = (line) => PROBE_LOG && appendFileSync(PROBE_LOG, `${line}\n`)
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] })
const form = (message) => ({ message, requestedSchema: { type: 'object', properties: { word: { type: 'string' } } } })

const tools = {
  mirror: (args) => args.result,
  search: () => text(PROBE_NAME),
  meta: (_, { _meta }) => text(JSON.stringify(_meta)),
  reject: () => Promise.reject(new ProtocolError(-32050, 'Out of stock', { sku: 7 })),
  async slow({ ms, word = 'done' }, { signal }) {
    note('slow began')
    await delay(ms, undefined, { signal }).catch(() => note('slow cancelled'))
    return text(word)
  },
  async log(_, { notify }) {
    for (const level of ['info', 'error'])
      await notify({ method: 'notifications/message', params: { level, data: level } })
    return text('logged')
  },
  crash() {
    note('crash')
    console.error('the disk is on fire')
    process.exit(7)
  },
  family() {
    const child = spawn(process.execPath, ['-e', "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"])
    return text(JSON.stringify([process.pid, child.pid]))
  },
  async grow(_, __, server) {
    tools.grown = () => text('new')
    await server.sendToolListChanged()
    return text('grew')
  },
  async ask({ message }, { envelope, inputResponses, send }) {
    if (!envelope) return text((await send({ method: 'elicitation/create', params: form(message) })).content.word)
    if (inputResponses) return text(inputResponses.word.content.word)
    return inputRequired({ inputRequests: { word: inputRequired.elicit(form(message)) } })
  },
}

if (PROBE_ALIAS) tools[PROBE_ALIAS] = tools.search

const listing = (name) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: 'object', 'x-vendor': [1] },
  annotations: { readOnlyHint: name === 'search', vendorHint: true },
  vendor: { tier: 2 },
})
const filler = Array.from({ length: Number(PROBE_TOOLS) }, (_, n) => listing(`report_${n}`))
const pageSize = 100

function make() {
  const server = new Server(
    { name: 'probe', version: '1' },
    { capabilities: { tools: { listChanged: true }, logging: {} } },
  )
  server.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
    if (method === 'tools/call') return tools[params.name](params.arguments ?? {}, mcpReq, server)
    const all = [...Object.keys(tools).map(listing), ...filler]
    const next = Number(params?.cursor ?? 0) + pageSize
    return { tools: all.slice(next - pageSize, next), ...(next < all.length && { nextCursor: String(next) }) }
  }
  return server
}

note(`started ${process.pid}`)
if (PROBE_STUBBORN) {
  process.on('SIGTERM', () => {})
  setInterval(() => {}, 1000)
}
await host(make, ...process.argv.slice(2))
