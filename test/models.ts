import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/*
 * Stand-ins for Anthropic's Messages API and for Chat Completions, as their documentation gives them. A script lists
 * the replies in order: a draft, `{call}` (the tool's arguments), `{text}`, `{stop}` or `{status, message}`.
 */

async function serve(path, script, { refuse, fail, succeed }) {
  const requests = []
  const replies = [...script]
  const server = createServer(async (request, response) => {
    const body = await json(request)
    requests.push({ body, headers: request.headers })
    const next =
      (request.url !== path && { status: 404, message: 'Not found' }) ||
      refuse(body, request.headers) ||
      replies.shift()
    const reply =
      typeof next === 'string' ? { call: { draft: next } } : (next ?? { status: 400, message: 'The script has ended.' })
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', 'retry-after-ms': '1' })
    response.end(JSON.stringify(reply.status ? fail(reply) : succeed(reply, body, requests.length)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

const errorTypes = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}
const key = 'stand-in-key'

export async function anthropicServer(script) {
  const { url, requests } = await serve('/v1/messages', script, {
    refuse({ model, max_tokens, temperature, tool_choice }, headers) {
      if (headers['x-api-key'] !== key && headers.authorization !== `Bearer ${key}`)
        return { status: 401, message: 'invalid API key' }
      if (!headers['anthropic-version'] || !max_tokens) return { status: 400, message: 'Field required' }
      if (model !== 'claude-opus-5-5') return undefined
      if (temperature !== undefined) return { status: 400, message: '`temperature` is deprecated for this model.' }
      return (
        tool_choice && { status: 400, message: 'tool_choice: type "tool" and "any" are not supported for this model.' }
      )
    },
    fail: ({ status, message }) => ({ type: 'error', error: { type: errorTypes[status], message } }),
    succeed: ({ call, text, stop }, { model, tools }, count) => ({
      id: `msg_${count}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [
        call
          ? { type: 'tool_use', id: `toolu_${count}`, name: tools[0].name, input: call }
          : { type: 'text', text: text ?? '' },
      ],
      stop_reason: stop ?? (call ? 'tool_use' : 'end_turn'),
      stop_sequence: null,
      usage: {
        input_tokens: 50,
        output_tokens: 200,
        cache_creation_input_tokens: count === 1 ? 1800 : 0,
        cache_read_input_tokens: count === 1 ? 0 : 1800,
      },
    }),
  })
  return {
    requests,
    env: { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url },
    options: { anthropicApiKey: key, anthropicBaseUrl: url },
  }
}

/** Like Ollama, it wants no key, and refuses tools for a model that has none. */
export async function openaiServer(script) {
  const { url, requests } = await serve('/v1/chat/completions', script, {
    refuse: ({ model, tools }) =>
      model === 'gemma2' &&
      tools && { status: 400, message: 'registry.ollama.ai/library/gemma2:latest does not support tools' },
    fail: ({ message }) => ({ error: { message, type: 'api_error', param: null, code: null } }),
    succeed: ({ call, text, stop }, { model, tools }, count) => ({
      id: `chatcmpl-${count}`,
      object: 'chat.completion',
      created: 1,
      model,
      choices: [
        {
          index: 0,
          message: {
            role: 'assistant',
            content: text ?? null,
            tool_calls: call && [
              {
                id: `call_${count}`,
                type: 'function',
                function: { name: tools[0].function.name, arguments: JSON.stringify(call) },
              },
            ],
          },
          finish_reason: stop ?? (call ? 'tool_calls' : 'stop'),
        },
      ],
      usage: { prompt_tokens: 1850, completion_tokens: 200, total_tokens: 2050 },
    }),
  })
  return { url, requests }
}
