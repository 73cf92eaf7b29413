import { z } from 'zod'
import { settings } from '../platform/config.ts'

export const transports = ['stdio', 'http', 'sse', 'ws'] as const

export const gatewaySettings = settings({
  upstreamTools: z
    .enum(['list', 'search'])
    .default('list')
    .describe('Whether upstream tools are listed, or found with upstream_search and called with upstream_call.'),
  upstreamWaitMs: z
    .int()
    .min(0)
    .max(600_000)
    .default(3000)
    .describe('How long a list waits for an upstream that Flowjig has never tried to start.'),
})
