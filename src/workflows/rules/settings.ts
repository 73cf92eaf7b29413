import { z } from 'zod'
import { settings } from '../../platform/config.ts'

export const rulesSettings = settings({
  disabledRules: z.array(z.string()).default([]).describe('The ids of the workflow rules that are switched off.'),
})
