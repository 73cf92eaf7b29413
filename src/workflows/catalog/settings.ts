import { z } from 'zod'
import { settings } from '../../platform/config.ts'

/** The n8n release that Flowjig is tested with, and whose catalogue it uses until it learns of another. */
export const defaultRelease = '2.41.1'

export const release = z.string().regex(/^\d+\.\d+\.\d+(-[\w.]+)?$/, 'Give an n8n release, such as 2.41.1.')

export const catalogSettings = settings({
  catalogRelease: release
    .optional()
    .describe("The n8n release whose nodes are used. By default, your instance's as of the last sync."),
  nodeSources: z
    .array(z.string())
    .default([])
    .describe("Folders or nodes.json files that add community nodes. If they hold n8n's own, nothing is downloaded."),
})
