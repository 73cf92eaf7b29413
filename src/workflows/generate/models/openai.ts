import OpenAI from 'openai'
import type { Provider } from './provider.ts'

function parsed(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

/** Chat Completions, which is the part of OpenAI's API that other servers copy. They cache a repeated prefix unasked. */
export function openai(model: string, apiKey: string | undefined, baseURL: string): Provider {
  // The SDK wants a key even where the server, like Ollama, does not.
  const client = new OpenAI({
    apiKey: apiKey ?? 'none',
    baseURL: new URL(baseURL).pathname === '/' ? new URL('/v1', baseURL).href : baseURL,
  })
  return async ({ system, user, tool, forced, temperature }, signal) => {
    const { choices, usage } = await client.chat.completions.create(
      {
        model,
        temperature,
        messages: [
          { role: 'system', content: system },
          { role: 'user', content: user },
        ],
        ...(tool && {
          tools: [
            { type: 'function', function: { name: tool.name, description: tool.description, parameters: tool.schema } },
          ],
        }),
        ...(tool && forced && { tool_choice: { type: 'function', function: { name: tool.name } } }),
      },
      { signal },
    )
    if (!choices?.[0]) throw new Error('its reply is not a chat completion')
    const [{ message, finish_reason: reason }] = choices
    const call = message.tool_calls?.find((each) => 'function' in each)
    return {
      call: call && parsed(call.function.arguments),
      text: message.content ?? message.refusal ?? '',
      stopped: reason === 'length' ? 'length' : reason === 'content_filter' || message.refusal ? 'refusal' : undefined,
      tokensInput: usage?.prompt_tokens ?? 0,
      tokensOutput: usage?.completion_tokens ?? 0,
      tokensCached: usage?.prompt_tokens_details?.cached_tokens ?? 0,
    }
  }
}
