import { z } from 'zod'
import { settings } from '../../platform/config.ts'

export const serveSettings = settings(
  {
    port: z.int().min(0).max(65535).default(4747).describe('The port of flowjig serve. With 0 it takes a free one.'),
    host: z.string().default('127.0.0.1').describe('The address that flowjig serve binds to.'),
    publicUrl: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('The address at which a proxy offers flowjig serve. Its host and origin are then accepted too.'),
  },
  { shared: true },
)
