// An MCP server that writes each call into a file, for tests that count calls. It is plain JavaScript with no
// dependency, because some tests start it a hundred times.
import { appendFileSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'

const [, , file] = process.argv
const log = (event, id) => appendFileSync(file, `${event} ${id}\n`)
const starts = (id) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line === `start ${id}`).length

const tool = (name, annotations) => ({ name, inputSchema: { type: 'object', required: ['id'] }, annotations })
const tools = [tool('read', { readOnlyHint: true }), tool('write', {})]

/** Waits `ms`, fails on its first `failures` calls, and otherwise hands back `value`, or `bytes` of text. */
async function call({ id, ms, failures, value = id, bytes }) {
  log('start', id)
  if (ms) await setTimeout(ms)
  log('end', id)
  if (failures && starts(id) <= failures) return { content: [{ type: 'text', text: `${id} broke` }], isError: true }
  const structuredContent = { value: bytes ? 'x'.repeat(bytes) : value }
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent }
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'ledger', version: '1' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': (params) => call(params.arguments),
}

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { id, method, params } = JSON.parse(line)
    if (id === undefined) return
    const answer = methods[method]
      ? { result: await methods[method](params) }
      : { error: { code: -32601, message: 'No such method' } }
    console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
  })
