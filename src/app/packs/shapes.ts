import { z } from 'zod'
import { settings } from '../../platform/config.ts'

export const packSettings = settings({
  packLists: z.array(z.string().min(1)).default([]).describe('The lists of packs to search: files or URLs.'),
})

/** It is also a folder's name, and Windows keeps a few of those for devices. */
export const packName = z
  .string()
  .regex(
    /^(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9-]{0,63}$/,
    'Use up to 64 small letters, digits and hyphens',
  )

export const digestShape = z.string().regex(/^[0-9a-f]{32}$/, 'A digest is 32 hexadecimal digits')

const item = z.object({ name: z.string(), description: z.string().optional(), path: z.string() })

export const reviewShape = z.object({
  name: z.string(),
  version: z.string().optional(),
  description: z.string(),
  source: z.string(),
  commit: z.string().optional(),
  digest: z.string().describe('Names this very content.'),
  macros: z.array(item),
  drafts: z.array(item),
  skills: z.array(item),
  upstreams: z.array(z.object({ name: z.string(), configured: z.boolean(), about: z.string().optional() })),
  credentials: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(['n8n', 'upstream', 'input']).describe("In n8n, in an upstream's entry, or a macro's input."),
      by: z.array(z.string()),
    }),
  ),
  actions: z
    .array(
      z.object({
        what: z.string(),
        effect: z.enum(['destructive', 'write', 'unknown', 'read', 'trigger']),
        by: z.array(z.string()),
        added: z.boolean().optional().describe('The installed version did not do this.'),
      }),
    )
    .describe('What its macros, drafts and skills can do once they are run.'),
  notes: z.array(z.string()),
  conflicts: z.array(z.string()).describe('Why it cannot be installed here as things are.'),
})

export const outcomeShape = z.object({
  name: z.string(),
  status: z
    .enum(['shown', 'installed', 'updated', 'current', 'pinned', 'failed'])
    .describe('With `shown`, nothing was changed: call again with its digest.'),
  review: reviewShape.optional(),
  changes: z.record(z.string(), z.enum(['added', 'changed', 'removed'])).optional(),
  folder: z.string().optional(),
  kept: z.string().optional().describe('Where your replaced edits are now.'),
  error: z.string().optional(),
})

export const installedShape = z.object({
  name: z.string(),
  version: z.string().optional(),
  description: z.string(),
  source: z.string(),
  commit: z.string().optional(),
  digest: z.string(),
  pinned: z.boolean(),
  installedAt: z.string(),
  folder: z.string(),
  macros: z.array(z.string()),
  drafts: z.array(z.string()),
  skills: z.array(z.string()),
  edited: z.array(z.string()).describe('The files that were changed, added or deleted here since.'),
})

export const listedShape = z.object({
  name: packName,
  description: z.string().default(''),
  source: z.string().min(1),
  tags: z.array(z.string()).default([]),
  digest: digestShape.optional(),
})

export type Review = z.output<typeof reviewShape>
export type Outcome = z.output<typeof outcomeShape>
export type Listed = z.output<typeof listedShape>
