import { existsSync, mkdirSync, readdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { changes, type List } from '../core/changes.ts'
import { type Scope, service } from '../core/services.ts'
import { folders } from '../platform/folders.ts'
import { packFolders, packsFolder } from '../platform/packs.ts'

export const macroFolder = (scope: Scope): string => join(scope.use(folders).data, 'macros')

export const macroFolders = (scope: Scope): string[] => [...packFolders(scope, 'macros'), macroFolder(scope)]

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : [])

export function announceChange(scope: Scope, lists: List[] = ['tools', 'resources']): void {
  for (const list of lists) scope.use(changes).emit('list', list)
}

/** Once used, hosts hear of the edits that people and other processes make to macros. */
export const macroWatcher = service((scope) => {
  let timer: NodeJS.Timeout | undefined
  scope.onClose(() => clearTimeout(timer))
  for (const folder of [macroFolder(scope), packsFolder(scope)]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const watcher = watch(folder, { persistent: false }, () => {
      clearTimeout(timer)
      timer = setTimeout(() => announceChange(scope), 100).unref()
    })
    // Windows reports the folder's removal as an error. Lists are read afresh in any case.
    watcher.on('error', () => {})
    scope.onClose(() => watcher.close())
  }
})
