import { z } from 'zod'
import { grants, toolsets } from '../core/operation.ts'
import { settings } from '../platform/config.ts'

export const appSettings = settings({
  allow: z.array(z.enum(grants)).default([]).describe('What agents may do without asking each time.'),
  toolsets: z
    .array(z.enum(toolsets))
    .default(['workflows', 'macros', 'skills', 'gate'])
    .describe('The toolsets that the MCP server offers.'),
})
