import { z } from 'zod'
import type { Scope } from '../core/services.ts'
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
    workerSilence: z
      .number()
      .min(1)
      .default(10)
      .describe("After how many silent seconds a worker's steps go to another."),
    runStore: z
      .string()
      .optional()
      .describe('Where workers share journals and results: a folder, or s3://bucket/prefix.'),
    runStoreEndpoint: z.url().optional().describe('The address of an S3 service other than AWS.'),
    runStoreRegion: z.string().default('us-east-1').describe("The bucket's region.").meta({ variable: 'AWS_REGION' }),
    runStoreKeyId: z
      .string()
      .optional()
      .describe("The id of the bucket's access key.")
      .meta({ variable: 'AWS_ACCESS_KEY_ID' }),
    runStoreSecretKey: z
      .string()
      .optional()
      .describe("The bucket's access key.")
      .meta({ variable: 'AWS_SECRET_ACCESS_KEY' }),
    runStoreSessionToken: z
      .string()
      .optional()
      .describe('For a temporary access key.')
      .meta({ variable: 'AWS_SESSION_TOKEN' }),
  },
  { shared: true },
)

export const isDistributed = (scope: Scope): boolean => Boolean(scope.use(temporalSettings).temporalAddress)
