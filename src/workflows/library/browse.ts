import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { loadCatalog } from '../catalog/load.ts'
import { finderFor } from '../catalog/search/finder.ts'
import { writeDraft } from '../draft/write.ts'
import { planNodes } from '../generate/plan/plan.ts'
import { allBuilds, saveBuild } from './builds.ts'
import { entriesWhere, entryById, erase, exampleById, workflowById } from './entries.ts'
import { trackRecord } from './outcomes.ts'
import { featureOf } from './profile.ts'
import { retrieve } from './retrieve.ts'
import { addBundled } from './seed/bundled.ts'
import { entryStore, requireLibrary } from './store.ts'
import { dropSavedIndex } from './text-index.ts'

const missing = (id: string) =>
  new FlowjigError('not-found', `The library has no entry ${id}. See \`flowjig library list\`.`)

export async function show(context: Context, id: string) {
  const catalog = await loadCatalog(context)
  await addBundled(context, catalog)
  const [entry, workflow] = [entryById(context, id), workflowById(context, id)]
  if (!entry || !workflow) throw missing(id)
  return {
    ...trackRecord(context).withOutcomes(entry),
    draft: writeDraft(workflow, catalog),
    workflow: { ...workflow },
  }
}

export async function search(context: Context, { query, limit }: { query: string; limit: number }) {
  if (entryById(context, query)) {
    const { draft, workflow: _, ...entry } = await show(context, query)
    const mode = 'direct' as const
    return { mode, matches: [{ ...entry, score: 1, mode }], draft }
  }
  const catalog = await loadCatalog(context)
  const expected = planNodes(finderFor(context, catalog), query).needed.map((pick) => featureOf(catalog, pick))
  const matches = await retrieve(context, catalog, query, expected, limit)
  const { id = '', mode = 'scratch' } = matches.find((each) => each.mode !== 'scratch') ?? {}
  return { mode, matches, draft: exampleById(context, id) }
}

export async function list(context: Context, input: { source?: string; limit: number; offset: number }) {
  await addBundled(context, await loadCatalog(context))
  const { source = '%', limit, offset } = input
  const record = trackRecord(context)
  const entries = entriesWhere(context, 'source LIKE ? ORDER BY revision DESC LIMIT ? OFFSET ?', source, limit, offset)
  const counted = context
    .use(entryStore)
    .get<{ total: number }>('SELECT count(*) AS total FROM library_entries WHERE source LIKE ?', source)
  return { total: counted?.total ?? 0, entries: entries.map((entry) => record.withOutcomes(entry)) }
}

/** All or nothing. What was asked for goes too, from the record of builds and from the saved index. */
export async function remove(context: Context, { ids, source }: { ids: string[]; source?: string }) {
  requireLibrary(context)
  await addBundled(context, await loadCatalog(context))
  const store = context.use(entryStore)
  return store.transaction(() => {
    const unknown = ids.find((id) => !entryById(context, id))
    if (unknown) throw missing(unknown)
    const gone = new Set(source ? entriesWhere(context, 'source = ?', source).map(({ id }) => id) : ids)
    for (const id of gone) erase(context, id)
    for (const build of allBuilds(context)) {
      if (gone.has(build.entry ?? '')) saveBuild(context, { ...build, request: '', openIn: undefined })
    }
    if (source === 'n8n-template') store.run("DELETE FROM library_seen WHERE key LIKE 'http%'")
    dropSavedIndex(context)
    return { removed: gone.size }
  })
}
