import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readBody } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

// One scripted model in the three wire formats that the hosts speak. A move is `{ say }` or `{ tool, input }`.

function anthropic({ say, tool, input }, id) {
  const usage = { input_tokens: 1, output_tokens: 1 }
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'stand-in', content: [], usage }
  const block = tool ? { type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} } : { type: 'text', text: '' }
  const delta = tool
    ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
    : { type: 'text_delta', text: say }
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
}

function responses({ say, tool, input, namespace }, id) {
  const call = { call_id: `call_${id}`, name: tool, namespace }
  const item = !tool
    ? { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: say }] }
    : typeof input === 'string'
      ? { type: 'custom_tool_call', ...call, input }
      : { type: 'function_call', ...call, arguments: JSON.stringify(input) }
  return [
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', item },
    {
      type: 'response.completed',
      response: { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ]
}

function gemini({ say, tool, input }) {
  const parts = [tool ? { functionCall: { name: tool, args: input } } : { text: say }]
  return [
    {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { totalTokenCount: 2 },
    },
  ]
}

const formats = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
]

/**
 * Plays a script: an async generator that yields moves and gets back what the host added to the conversation.
 * It is started with the host's whole first request. `finished` settles when the script ends or throws.
 */
export async function standInModel(script) {
  let moves
  let seen = new Set()
  let count = 0
  const outcome = {}
  const finished = new Promise((resolve, reject) => Object.assign(outcome, { resolve, reject }))
  finished.catch(() => {})

  async function nextMove(body) {
    const asked = JSON.parse(body)
    // Titles and summaries are asked for without tools.
    if (!/gate_start/.test(body) || !(asked.tools?.length || /"additional_tools"/.test(body))) return { say: 'Fine.' }
    const turns = (asked.messages ?? asked.input ?? asked.contents).map((turn) =>
      JSON.stringify(turn, (key, value) => (key === 'cache_control' ? undefined : value)),
    )
    const news = turns.filter((turn) => !seen.has(turn)).join('\n')
    seen = new Set(turns)
    moves ??= script(body)
    const { value, done } = await moves.next(news).catch((error) => outcome.reject(error) ?? { done: true })
    if (done) outcome.resolve()
    return value ?? { say: 'Finished.' }
  }

  const server = createServer(async (request, response) => {
    const body = await readBody(request)
    const format = formats.find(([path]) => path.test(request.url))?.[1]
    if (!format) return response.writeHead(404, { 'content-type': 'application/json' }).end('{}')
    const events = format(await nextMove(body), ++count)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(
      events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
    )
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, finished }
}
