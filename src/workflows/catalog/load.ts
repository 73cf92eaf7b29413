import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { GuardError } from '../../core/errors.ts'
import { type Scope, service } from '../../core/services.ts'
import { readTextIfAny, writeFile } from '../../platform/files.ts'
import { folders } from '../../platform/folders.ts'
import { Catalog } from './catalog.ts'
import { catalogSettings, defaultRelease, release as releaseSchema } from './settings.ts'
import { type Contents, Index, indexFormat, writeIndex } from './store.ts'

type Reporting = Scope & { progress?(message: string): void }

const opened = service(() => ({ catalog: undefined as Promise<Catalog> | undefined }))

const releasePath = (scope: Scope) => join(scope.use(folders).data, 'catalog-release')
const syncedRelease = (scope: Scope) => releaseSchema.safeParse(readTextIfAny(releasePath(scope))?.trim()).data

/** The workspace's catalogue, fetched and compiled on first use. */
export function loadCatalog(scope: Reporting): Promise<Catalog> {
  const state = scope.use(opened)
  state.catalog ??= open(scope, syncedRelease(scope)).catch((error) => {
    state.catalog = undefined
    throw error
  })
  return state.catalog
}

/**
 * Switches the workspace to the catalogue of an n8n release, for later processes too. If that cannot be fetched, it
 * throws and changes nothing. The user's settings outrank it: the result's `release` says what is in use.
 */
export async function useRelease(scope: Reporting, release: string): Promise<Catalog> {
  if (!releaseSchema.safeParse(release).success) throw new GuardError(`"${release}" is not an n8n release.`)
  const state = scope.use(opened)
  const current = await state.catalog?.catch(() => undefined)
  const wanted = scope.use(catalogSettings).catalogRelease ?? release
  const catalog = current && (current.release ?? wanted) === wanted ? current : await open(scope, release)
  if (syncedRelease(scope) !== release) writeFile(releasePath(scope), `${release}\n`)
  state.catalog = Promise.resolve(catalog)
  return catalog
}

async function open(scope: Reporting, synced = defaultRelease): Promise<Catalog> {
  const { catalogRelease: release = synced, nodeSources } = scope.use(catalogSettings)
  const own = nodeSources.length > 0 ? [await openSources(scope, nodeSources)] : []
  if (own.some(({ header }) => 'n8n-nodes-base.set' in header.types)) return new Catalog(own)
  const fetched = await openIndex(scope, `n8n-${release}`, async () =>
    (await import('./download.ts')).download(release, scope.progress ?? (() => {})),
  )
  return new Catalog([fetched, ...own], release)
}

async function openSources(scope: Scope, paths: string[]): Promise<Index> {
  const { findNodeLists, readNodeList } = await import('./sources.ts')
  const lists = paths.flatMap((path) => findNodeLists(resolve(path)))
  const stamps = lists.map((path) => [path, statSync(path).size, statSync(path).ctimeMs])
  const hash = createHash('sha256').update(JSON.stringify(stamps)).digest('hex').slice(0, 16)
  return openIndex(scope, `sources-${hash}`, async () => lists.map(readNodeList))
}

/** Processes that start at once may each compile an index: they write the same bytes, each in one step. */
async function openIndex(scope: Scope, name: string, read: () => Promise<Contents[]>): Promise<Index> {
  const path = join(scope.use(folders).cache, 'catalog', `${name}.v${indexFormat}.index`)
  let index: Index
  try {
    index = new Index(path)
  } catch {
    const all = await read()
    writeIndex(path, {
      nodes: all.flatMap(({ nodes }) => nodes),
      credentials: all.flatMap(({ credentials }) => credentials),
      schemas: Object.assign({}, ...all.map(({ schemas }) => schemas)),
    })
    index = new Index(path)
  }
  scope.onClose(() => index.close())
  return index
}
