import { z } from 'zod'
import { settings } from '../platform/config.ts'

export const sources = ['project', 'user', 'bundled'] as const

export const skillSettings = settings({
  skillDirs: z.array(z.string()).default([]).describe('More folders to load skills from.'),
  skillSources: z
    .array(z.enum(sources))
    .default([...sources])
    .describe(
      "Where else skills load from: the project's folders, the hosts' folders in your home, and Flowjig's own.",
    ),
  decisionTrail: z.boolean().default(true).describe('Whether each route is kept for skill report and skill trail.'),
})
