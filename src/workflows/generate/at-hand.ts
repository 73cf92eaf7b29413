import { messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { n8nAtHand } from '../n8n/connect.ts'

const patienceMs = 2000

/** Makes a prompt speak of the user's own n8n release. A prompt needs no n8n, so one that is down is no error. */
export async function syncIfAtHand(context: Context): Promise<void> {
  try {
    const n8n = await n8nAtHand({ ...context, signal: AbortSignal.timeout(patienceMs) })
    if (n8n) await (await import('../n8n/sync.ts')).sync(context, n8n)
  } catch (error) {
    context.options.logger?.warn('n8n could not be asked for its release', { reason: messageOf(error) })
  }
}
