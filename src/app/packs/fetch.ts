import { execFileSync } from 'node:child_process'
import { existsSync, statSync } from 'node:fs'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { repositoryOf, withFolder } from '../../platform/fetch-folder.ts'
import { findSecrets } from '../../platform/secrets.ts'
import { readContents } from './contents.ts'
import { listedAs } from './lists.ts'
import { openPack, type Pack } from './pack.ts'
import { packName } from './shapes.ts'

export interface Fetched extends Pack {
  /** A git URL or a folder's full path. */
  source: string
  commit?: string
  listed: boolean
}

export async function fetchSource(source: string, context: Context): Promise<Fetched> {
  const isGit = repositoryOf(source) !== undefined
  if (isGit && (/^https?:\/\/[^/]*@/.test(source) || findSecrets(source).length > 0)) {
    throw new GuardError(
      "A pack's address is stored and shown, so it may hold no login. Use ssh, or git's credential helper.",
    )
  }
  const read = (folder: string) => ({
    contents: readContents(folder),
    source: isGit ? source : folder,
    commit: isGit ? execFileSync('git', ['-C', folder, 'rev-parse', 'HEAD'], { encoding: 'utf8' }).trim() : undefined,
  })
  const { contents, ...origin } = await withFolder(source, read, context.signal)
  return { ...(await openPack(contents, context)), ...origin, listed: false }
}

export async function fetchListed(name: string, context: Context): Promise<Fetched> {
  const { source, digest } = await listedAs(name, context)
  const pack = await fetchSource(source, context)
  if (pack.manifest.name !== name) {
    throw new FlowjigError('conflict', `The list says that ${source} is ${name}, but it is ${pack.manifest.name}.`)
  }
  if (digest && digest !== pack.digest) {
    throw new FlowjigError(
      'conflict',
      `${source} has the digest ${pack.digest}, not the ${digest} that the list vouches for.`,
    )
  }
  return { ...pack, listed: true }
}

/** A bare name always means the listed pack, so that a folder of that name cannot stand in for it. */
export function fetchPack(source: string, context: Context): Promise<Fetched> {
  if (!packName.safeParse(source).success) return fetchSource(source, context)
  return fetchListed(source, context).catch((error) => {
    if (existsSync(source) && statSync(source).isDirectory()) error.message += ` For the folder, write ./${source}`
    throw error
  })
}
