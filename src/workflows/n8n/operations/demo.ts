import { z } from 'zod'
import { operation } from '../../../core/operation.ts'
import { liveState, webhookLines } from '../shapes.ts'

export const demoOperation = operation({
  name: 'demo',
  description:
    'Start the local n8n, deploy a small workflow and call it. With a model key it is built from an English sentence.',
  effect: 'write',
  commands: [{ usage: 'demo', example: 'flowjig demo' }],
  input: z.object({
    example: z.boolean().optional().describe('Use the example draft, even with a model key.'),
    local: z.boolean().default(true).describe('Use the configured n8n, not the local one.'),
  }),
  output: liveState.extend({
    byModel: z.boolean(),
    request: z.unknown(),
    response: z.object({ status: z.number(), body: z.unknown() }),
  }),
  local: () => true,
  approval: () => ({ grant: 'activate', question: 'Make the demo workflow live, and call it?' }),
  handler: async (input, context) => (await import('../demo.ts')).demo(context, input),
  text: (demo) =>
    [
      `"${demo.name}" is live: ${demo.url}`,
      `${webhookLines(demo)[0]} ${JSON.stringify(demo.request)}`,
      `${demo.response.status} ${JSON.stringify(demo.response.body)}`,
    ].join('\n'),
  failed: ({ response }) => response.status !== 200,
})
