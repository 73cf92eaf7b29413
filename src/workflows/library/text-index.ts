import { type Scope, service } from '../../core/services.ts'
import { SearchIndex } from '../../platform/search.ts'
import { entryStore } from './store.ts'

const fields: Record<string, number> = {
  title: 1.2,
  about: 1.2,
  names: 1,
  types: 1,
  actions: 1,
  values: 0.8,
  kinds: 0.4,
}

/** A process that finds the saved index this many entries behind saves it again. */
const mostUnsaved = 100
const pageSize = 1000

const opened = service((scope) => {
  const row = scope.use(entryStore).get<{ revision: number; bytes: ArrayBuffer }>('SELECT * FROM library_index')
  const index = row && SearchIndex.open(new Uint8Array(row.bytes))
  return {
    index: index ?? new SearchIndex(fields, { topical: Object.keys(fields) }),
    revision: row && index ? row.revision : 0,
    unsaved: 0,
  }
})

/** The index of the entries' words, with all that any process has written since it was last asked for. */
export function textIndex(scope: Scope): SearchIndex {
  const store = scope.use(entryStore)
  const state = scope.use(opened)
  for (let full = true; full; ) {
    const rows = store.all<{ revision: number; id: string; words: string | null }>(
      'SELECT revision, id, words FROM library_entries WHERE revision > ? ORDER BY revision LIMIT ?',
      state.revision,
      pageSize,
    )
    for (const { revision, id, words } of rows) {
      if (words) state.index.add(id, JSON.parse(words))
      else state.index.remove(id)
      state.revision = revision
    }
    state.unsaved += rows.length
    full = rows.length === pageSize
  }
  if (state.unsaved > mostUnsaved && store.writable) {
    const bytes = state.index.save()
    store.transaction(() => {
      dropSavedIndex(scope)
      store.run('INSERT INTO library_index VALUES (?, ?)', state.revision, bytes)
    })
    state.unsaved = 0
  }
  return state.index
}

export const dropSavedIndex = (scope: Scope): void => void scope.use(entryStore).run('DELETE FROM library_index')
