import type { Context } from '../../../core/operation.ts'
import type { N8n } from '../client.ts'

/** `connect`, loaded only when a call needs it. */
export const n8nFor = async (context: Context, input: { local?: boolean }): Promise<N8n> =>
  (await import('../connect.ts')).connect(context, input)
