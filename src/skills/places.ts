import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { defaultWorkspace } from '../core/caller.ts'
import type { Context } from '../core/operation.ts'
import type { Scope } from '../core/services.ts'
import { folders } from '../platform/folders.ts'
import { packageFolder } from '../platform/package.ts'
import { packFolders } from '../platform/packs.ts'
import { skillSettings, type sources } from './settings.ts'

export interface Place {
  folder: string
  source: (typeof sources)[number]
}

const hosts = ['.agents', '.claude', '.codex', '.cursor', '.gemini', '.opencode']
const hostFolders = (base: string) => hosts.map((host) => join(base, host, 'skills'))

/** Where `skill add` installs. */
export const ownFolder = (scope: Scope): string => join(scope.use(folders).data, 'skills')

/** The project folder that most hosts read. */
export const projectSkillsFolder = (): string => resolve('.agents', 'skills')

export async function openFolders(context: Context): Promise<string[]> {
  const roots = await context.roots?.()
  return roots?.length ? roots : [process.cwd()]
}

/** A folder and its parents, as far as the root of its repository. */
function upToRepository(start: string): string[] {
  const chain: string[] = []
  for (let folder = start; folder !== chain.at(-1); folder = dirname(folder)) {
    chain.push(folder)
    if (existsSync(join(folder, '.git'))) return chain
  }
  return [start]
}

/** The folders that hold skills. Of two skills with one name, the earlier folder's is used. */
export function placesOf(scope: Scope, open: string[]): Place[] {
  const { skillDirs, skillSources } = scope.use(skillSettings)
  // The machine's own folders belong to the default workspace, and no other sees them.
  const wanted = (source: Place['source'], list: string[]) =>
    skillSources.includes(source) && (source === 'bundled' || scope.workspace === defaultWorkspace) ? list : []
  const place = (source: Place['source']) => (folder: string) => ({ folder: resolve(folder), source })
  const home = homedir()
  const projects = open.flatMap(upToRepository).filter((folder) => folder !== home)
  const users = [...hostFolders(home), join(home, '.config', 'opencode', 'skills')]
  return [
    ...wanted('project', projects.flatMap(hostFolders)).filter(existsSync).map(place('project')),
    // One that the user named is kept even if it is missing, to be reported.
    ...skillDirs.map(place('user')),
    ...[ownFolder(scope), ...wanted('user', users)].filter(existsSync).map(place('user')),
    ...packFolders(scope, 'skills').map(place('user')),
    ...wanted('bundled', [join(packageFolder, 'skills')])
      .filter(existsSync)
      .map(place('bundled')),
  ]
}
