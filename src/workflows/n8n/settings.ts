import { z } from 'zod'
import { settings } from '../../platform/config.ts'

export const n8nSettings = settings({
  n8nBaseUrl: z.string().optional().describe('The address of your n8n.').meta({ variable: 'N8N_BASE_URL' }),
  n8nApiKey: z.string().optional().describe('An API key of that n8n.').meta({ variable: 'N8N_API_KEY' }),
  n8nWebhookUrl: z
    .string()
    .optional()
    .describe('Where that n8n serves webhooks, if not under its own address at /webhook.'),
  localPort: z
    .int()
    .min(1)
    .max(65535)
    .optional()
    .describe('The port of the local n8n. By default 5678, or a free one when that is taken.'),
})

/** The input field of every operation that talks to an n8n. Such an operation also declares `local: usesLocal`. */
export const localField = z.boolean().optional().describe('Use the local n8n.')

export const usesLocal = (input: { local?: boolean }): boolean => input.local === true
