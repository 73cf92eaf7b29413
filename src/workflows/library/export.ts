import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { writeNewFile } from '../../platform/files.ts'
import { loadCatalog } from '../catalog/load.ts'
import { allBuilds } from './builds.ts'
import { entryById, workflowById } from './entries.ts'
import { trackRecord } from './outcomes.ts'
import { addBundled } from './seed/bundled.ts'
import { entryStore } from './store.ts'

const longestInline = 200_000_000

export async function exportLibrary(context: Context, path: string | undefined) {
  await addBundled(context, await loadCatalog(context))
  const ids = context.use(entryStore).all<{ id: string }>('SELECT id FROM library_entries ORDER BY revision')
  const [builds, record] = [allBuilds(context), trackRecord(context)]
  const counts = { entries: 0, builds: builds.length }
  const line = (kind: string, fields: object) => `${JSON.stringify({ version: 1, kind, ...fields })}\n`
  function* all() {
    for (const { id } of ids) {
      const entry = entryById(context, id)
      if (!entry) continue
      counts.entries++
      yield line('entry', { ...record.withOutcomes(entry), workflow: workflowById(context, id) })
    }
    for (const { openIn: _, ...build } of builds) yield line('build', { ...build, time: new Date(build.time) })
  }
  if (path) {
    await writeNewFile(path, all())
    return { ...counts, path }
  }
  let lines = ''
  for (const each of all()) {
    lines += each
    if (lines.length > longestInline)
      throw new FlowjigError('limit', 'The library is over 200 MB. Export it to a file.')
  }
  return { ...counts, lines }
}
