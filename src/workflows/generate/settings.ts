import { z } from 'zod'
import { settings } from '../../platform/config.ts'

export const defaultModel = 'claude-sonnet-4-6'

const address = z
  .url({ protocol: /^https?$/, error: 'Give an address that starts with http:// or https://.' })
  .optional()

export const modelSettings = settings({
  model: z.string().optional().describe(`The model that \`build\` calls. With Anthropic, ${defaultModel} by default.`),
  provider: z
    .enum(['anthropic', 'openai'])
    .optional()
    .describe("Whose API the model speaks. By default the one that is set up; with both, the model's name decides."),
  anthropicApiKey: z.string().optional().describe('A key for Anthropic.').meta({ variable: 'ANTHROPIC_API_KEY' }),
  anthropicBaseUrl: address.describe("Another address for Anthropic's API.").meta({ variable: 'ANTHROPIC_BASE_URL' }),
  openaiApiKey: z
    .string()
    .optional()
    .describe('A key for OpenAI or a compatible server.')
    .meta({ variable: 'OPENAI_API_KEY' }),
  openaiBaseUrl: address
    .describe('An OpenAI-compatible server, such as http://localhost:11434/v1 for Ollama.')
    .meta({ variable: 'OPENAI_BASE_URL' }),
})
