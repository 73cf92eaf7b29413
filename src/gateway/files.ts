import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { FlowjigError } from '../core/errors.ts'
import type { Scope } from '../core/services.ts'
import { sha256 } from '../platform/digest.ts'
import { readTextIfAny, writeFile } from '../platform/files.ts'
import { folders } from '../platform/folders.ts'

const formatVersion = 1
const kinds = ['lists', 'oauth'] as const

const pathOf = (scope: Scope, name: string, kind: string) =>
  join(scope.use(folders).data, 'upstreams', `${sha256(name, 16)}.${kind}.json`)

/** What Flowjig keeps about one upstream. It counts only while `about`, such as the address, stays the same. */
export function keptFile<Data>(scope: Scope, name: string, kind: (typeof kinds)[number], about: unknown) {
  const path = pathOf(scope, name, kind)
  const fingerprint = sha256(JSON.stringify(about), 32)
  return {
    read(): Data | undefined {
      let kept: { version?: number; fingerprint?: string; data?: Data } | undefined
      try {
        kept = JSON.parse(readTextIfAny(path) ?? '{}')
      } catch {
        // The upstream can be asked again for all that the file held.
      }
      if ((kept?.version ?? 0) > formatVersion) {
        throw new FlowjigError('invalid', `${path} was written by a newer Flowjig. Upgrade Flowjig to use it.`)
      }
      return kept?.fingerprint === fingerprint ? kept.data : undefined
    },
    write: (data: Data) =>
      writeFile(path, JSON.stringify({ version: formatVersion, fingerprint, data }), { mode: 0o600 }),
  }
}

export function removeKeptFiles(scope: Scope, name: string): void {
  for (const kind of kinds) rmSync(pathOf(scope, name, kind), { force: true })
}
