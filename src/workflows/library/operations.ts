import { z } from 'zod'
import { GuardError } from '../../core/errors.ts'
import { operation } from '../../core/operation.ts'
import { localField, usesLocal } from '../n8n/settings.ts'
import { analysis, entry, historyPoint, match, mode, seeded, sources } from './shapes.ts'
import { entryLine, patternsText, seededText } from './text.ts'

const source = z.enum(sources).optional()

const search = operation({
  name: 'workflow_search',
  description: "Find similar past builds and templates, with the best one's draft.",
  effect: 'read',
  toolset: 'workflows',
  commands: [{ usage: 'search <query...>', example: 'flowjig search save form entries to a spreadsheet' }],
  input: z.object({
    query: z.string().trim().min(1).max(20_000).describe("A request, or an entry's id"),
    limit: z.int().min(1).max(50).default(5),
  }),
  output: z.object({
    mode,
    matches: z.array(match.partial({ signals: true })).describe('An entry that was asked for by id has no signals.'),
    draft: z.string().optional().describe('Of the best match. A long one is cut, unless the query is its id.'),
  }),
  handler: async (input, context) => (await import('./browse.ts')).search(context, input),
  text: ({ matches, draft }) =>
    [
      ...matches.map((each) => `${each.score.toFixed(2)} ${each.mode}  ${entryLine(each)}`),
      ...(draft ? ['', draft] : []),
    ].join('\n') || 'Nothing in the library is like that.',
})

const list = operation({
  name: 'library_list',
  description: "List the library's entries, the latest first.",
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'library list', example: 'flowjig library list --source build' }],
  input: z.object({
    source: source.describe('Only those from there.'),
    limit: z.int().min(1).max(1000).default(50).describe('The most entries.'),
    offset: z.int().min(0).default(0).describe('How many to skip.'),
  }),
  output: z.object({ total: z.number(), entries: z.array(entry) }),
  handler: async (input, context) => (await import('./browse.ts')).list(context, input),
  text: ({ total, entries }) =>
    [...entries.map(entryLine), ...(entries.length < total || total === 0 ? [`${total} in all.`] : [])].join('\n'),
})

const get = operation({
  name: 'library_get',
  description: 'Show an entry of the library as a draft.',
  effect: 'read',
  commands: [{ usage: 'library show <id>', example: 'flowjig library show 3f9a1c0b72de > start.yaml' }],
  input: z.object({ id: z.string().min(1).describe("The entry's id.") }),
  output: entry.extend({ draft: z.string(), workflow: z.looseObject({ name: z.string() }) }),
  handler: async ({ id }, context) => (await import('./browse.ts')).show(context, id),
  text: ({ draft }) => draft,
})

const remove = operation({
  name: 'library_remove',
  description: 'Remove entries from the library. The workflows in n8n stay.',
  effect: 'destructive',
  toolset: 'admin',
  commands: [{ usage: 'library remove [ids...]', example: 'flowjig library remove 3f9a1c0b72de' }],
  input: z.object({
    ids: z.array(z.string().min(1)).default([]).describe("The entries' ids."),
    source: source.describe('Or all that came from there.'),
  }),
  output: z.object({ removed: z.number() }),
  approval: ({ ids, source }) => ({
    grant: 'delete',
    question: `Remove ${source ? `every entry that came from "${source}"` : ids.join(', ')} from the library?`,
  }),
  async handler(input, context) {
    if (Boolean(input.source) === input.ids.length > 0) throw new GuardError('Give either ids or a source.')
    return (await import('./browse.ts')).remove(context, input)
  },
  text: ({ removed }) => `Removed ${removed}.`,
})

const exportLibrary = operation({
  name: 'library_export',
  description: "Export the library's entries and its record of builds as JSON Lines.",
  effect: 'read',
  commands: [{ usage: 'library export [path]', example: 'flowjig library export library.jsonl' }],
  input: z.object({ path: z.string().min(1).optional().describe('A new file. Without it the lines are returned.') }),
  output: z.object({
    entries: z.number(),
    builds: z.number(),
    path: z.string().optional(),
    lines: z.string().optional(),
  }),
  local: ({ path }) => path !== undefined,
  handler: async ({ path }, context) => (await import('./export.ts')).exportLibrary(context, path),
  text: ({ entries, builds, path, lines }) => lines ?? `Wrote ${entries} entries and ${builds} builds to ${path}.`,
})

const sync = operation({
  name: 'library_sync',
  description: "Seed the library from n8n's public templates, a folder or your own n8n.",
  effect: 'write',
  toolset: 'admin',
  commands: [{ usage: 'sync-templates', example: 'flowjig sync-templates --max 200' }],
  input: z.object({
    max: z.int().min(1).optional().describe('Read only the first so many. Of the public templates, 200 by default.'),
    from: z.string().min(1).optional().describe('Read this folder of exports or drafts instead.'),
    n8n: z.boolean().optional().describe('Read your own n8n instead.'),
    local: localField,
  }),
  output: seeded,
  local: (input) => usesLocal(input) || input.from !== undefined,
  handler: async (input, context) => (await import('./seed/sync.ts')).syncLibrary(context, input),
  text: seededText,
})

const patterns = operation({
  name: 'library_patterns',
  description: 'Show the mistakes that builds keep making, and how well warnings of them work.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'patterns', example: 'flowjig patterns --days 60' }],
  input: z.object({ days: z.int().min(1).max(365).default(30).describe('How far back to count.') }),
  output: analysis.extend({ history: z.array(historyPoint).describe('The state after each build, oldest first.') }),
  handler: async ({ days }, context) => (await import('./history.ts')).patternsWithHistory(context, days),
  text: patternsText,
})

export const libraryOperations = [search, sync, patterns, list, get, remove, exportLibrary]
