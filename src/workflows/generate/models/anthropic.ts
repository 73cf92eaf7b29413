import Anthropic from '@anthropic-ai/sdk'
import type { Provider } from './provider.ts'

/** Room for a draft of about 200 nodes, and within what the SDK allows a call that does not stream. */
const maxTokens = 16_000

export function anthropic(model: string, apiKey: string, baseURL: string): Provider {
  const client = new Anthropic({ apiKey, baseURL })
  return async ({ system, user, tool, forced, temperature }, signal) => {
    const { content, usage, stop_reason } = await client.messages.create(
      {
        model,
        max_tokens: maxTokens,
        system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
        messages: [{ role: 'user', content: user }],
        ...(tool && { tools: [{ name: tool.name, description: tool.description, input_schema: tool.schema }] }),
        ...(tool && forced && { tool_choice: { type: 'tool', name: tool.name } }),
        // Models up to the 4.6 family take it, though the SDK's types no longer do.
        ...{ temperature },
      },
      { signal },
    )
    const cached = usage.cache_read_input_tokens ?? 0
    const isCut = stop_reason === 'max_tokens' || stop_reason === 'model_context_window_exceeded'
    return {
      call: content.find((block) => block.type === 'tool_use')?.input,
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      stopped: isCut ? 'length' : stop_reason === 'refusal' ? 'refusal' : undefined,
      tokensInput: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + cached,
      tokensOutput: usage.output_tokens,
      tokensCached: cached,
    }
  }
}
