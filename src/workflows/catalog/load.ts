import { statSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { GuardError } from '../../core/errors.ts'
import { type Scope, service } from '../../core/services.ts'
import { sha256 } from '../../platform/digest.ts'
import { readTextIfAny, writeFile } from '../../platform/files.ts'
import { folders } from '../../platform/folders.ts'
import { Catalog } from './catalog.ts'
import { catalogSettings, defaultRelease, release as releaseSchema } from './settings.ts'
import { type Contents, Index, indexFormat, writeIndex } from './store.ts'

type Reporting = Scope & { progress?(message: string): void }

const opened = service(() => ({ catalog: undefined as Promise<Catalog> | undefined }))

export const cacheOf = (scope: Scope): string => join(scope.use(folders).cache, 'catalog')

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
  const hash = (value: unknown) => sha256(JSON.stringify(value), 12)
  const family = `sources-${hash(lists)}`
  const name = `${family}-${hash(stamps)}`
  return openIndex(scope, name, async () => {
    // What was made from these files before they changed. Windows keeps one that is open, until the next change.
    const stale = (await readdir(cacheOf(scope)).catch(() => [])).filter(
      (file) => file.includes(family) && !file.includes(name),
    )
    await Promise.allSettled(stale.map((file) => rm(join(cacheOf(scope), file))))
    return lists.map(readNodeList)
  })
}

function tryOpen(path: string): Index | undefined {
  try {
    return new Index(path)
  } catch {
    return undefined
  }
}

/** An index that is missing or damaged is compiled. Processes that do so at once write the same bytes, each in one step. */
async function openIndex(scope: Scope, name: string, read: () => Promise<Contents[]>): Promise<Index> {
  const path = join(cacheOf(scope), `${name}.v${indexFormat}.index`)
  const compile = async () => {
    const all = await read()
    // Another process may have finished meanwhile, and Windows cannot replace a file that is open.
    const theirs = tryOpen(path)
    if (theirs) return theirs
    writeIndex(path, {
      nodes: all.flatMap(({ nodes }) => nodes),
      credentials: all.flatMap(({ credentials }) => credentials),
      schemas: Object.assign({}, ...all.map(({ schemas }) => schemas)),
    })
    return new Index(path)
  }
  const index = tryOpen(path) ?? (await compile())
  scope.onClose(() => index.close())
  return index
}
