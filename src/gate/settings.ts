import { z } from 'zod'
import { settings } from '../platform/config.ts'

export const gateSettings = settings({
  gateRetentionDays: z
    .number()
    .positive()
    .default(90)
    .describe('How long the gate keeps its tasks, its trail and the memories that nobody kept.'),
})
