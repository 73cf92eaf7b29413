import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Scope } from '../core/services.ts'
import { readTextIfAny } from './files.ts'
import { folders } from './folders.ts'

export const packsFolder = (scope: Scope): string => join(scope.use(folders).data, 'packs')

/** Names the folder under `packs/<name>` that is in use. Replacing this one file changes the whole pack at once. */
export const pointerOf = (scope: Scope, name: string): string => join(packsFolder(scope), `${name}.current`)

/** The folder of each installed pack, by its name. */
export function installedPacks(scope: Scope): Map<string, string> {
  const root = packsFolder(scope)
  const names = (existsSync(root) ? readdirSync(root).sort() : []).flatMap(
    (entry) => /^([a-z0-9-]+)\.current$/.exec(entry)?.[1] ?? [],
  )
  return new Map(
    names.flatMap((name) => {
      const current = readTextIfAny(pointerOf(scope, name))?.trim() ?? ''
      const folder = join(root, name, current)
      return /^\w+$/.test(current) && existsSync(folder) ? [[name, folder]] : []
    }),
  )
}

/** Where installed packs keep their macros or skills. These are read in place, after the user's own. */
export const packFolders = (scope: Scope, kind: 'macros' | 'skills'): string[] =>
  [...installedPacks(scope).values()].map((folder) => join(folder, kind)).filter(existsSync)
