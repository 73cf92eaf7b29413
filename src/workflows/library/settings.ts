import { z } from 'zod'
import { settings } from '../../platform/config.ts'

const switchOrFolder = z.union([z.boolean(), z.string().min(1)], 'Give true, false or a folder.')

export const librarySettings = settings({
  library: switchOrFolder
    .default(true)
    .describe('Whether builds are kept and learnt from, or a folder to keep them in. In the SDK, pass a FileLibrary.'),
  telemetry: switchOrFolder
    .default(false)
    .describe("Whether each build's tokens and timings are written to local JSON Lines, or a folder to write them to."),
  templatesUrl: z
    .url({ protocol: /^https?$/, error: 'Give an address that starts with http:// or https://.' })
    .default('https://api.n8n.io/api/')
    .describe('The template service that `sync-templates` reads.')
    .meta({ variable: 'N8N_TEMPLATES_HOST' }),
})
