import { z } from 'zod'
import { settings } from '../platform/config.ts'

export const macroSettings = settings({
  runDays: z.number().positive().default(30).describe('How many days the runs of macros and recordings are kept.'),
})

export const temporalSettings = settings(
  {
    temporalAddress: z
      .string()
      .optional()
      .describe('The host:port of a Temporal server. With it, macros run on `flowjig worker` processes.'),
    temporalNamespace: z.string().default('default').describe('The Temporal namespace.'),
    temporalQueue: z.string().default('flowjig').describe('The task queue that workers take runs from.'),
    temporalApiKey: z.string().optional().describe('A Temporal API key. It switches TLS on.'),
    temporalTls: z.boolean().optional().describe('Whether to reach Temporal over TLS.'),
    runStore: z
      .string()
      .optional()
      .describe('Where workers share journals and results: a folder, or s3://bucket/prefix.'),
    runStoreEndpoint: z.url().optional().describe('The address of an S3 service other than AWS.'),
  },
  { shared: true },
)
