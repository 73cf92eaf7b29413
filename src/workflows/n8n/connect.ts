import { GuardError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { N8n } from './client.ts'
import { runningLocal } from './local/state.ts'
import { n8nSettings } from './settings.ts'

/** The configured n8n, else the local one if it is running. It starts nothing. */
export async function n8nAtHand(context: Context): Promise<N8n | undefined> {
  const { n8nBaseUrl: baseUrl, n8nApiKey: apiKey, n8nWebhookUrl: webhookUrl } = context.use(n8nSettings)
  if (baseUrl && apiKey) return new N8n({ baseUrl, apiKey, webhookUrl }, context.signal)
  if (baseUrl) throw new GuardError('n8n has an address but no key. Set N8N_API_KEY (in n8n: Settings > n8n API).')
  if (apiKey) throw new GuardError('n8n has a key but no address. Set N8N_BASE_URL.')
  const running = await runningLocal(context)
  return running && new N8n(running, context.signal)
}

/** The n8n that a call is meant for. With `local` that is the local one, installed and started if need be. */
export async function connect(context: Context, { local }: { local?: boolean } = {}): Promise<N8n> {
  if (local) {
    const running = (await runningLocal(context)) ?? (await (await import('./local/server.ts')).startLocal(context))
    return new N8n(running, context.signal)
  }
  const n8n = await n8nAtHand(context)
  if (n8n) return n8n
  throw new GuardError('There is no n8n to use. Set N8N_BASE_URL and N8N_API_KEY, or run `flowjig local start`.')
}
