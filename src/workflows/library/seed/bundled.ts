import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { type Scope, service } from '../../../core/services.ts'
import { readText } from '../../../platform/files.ts'
import { packageFolder } from '../../../platform/package.ts'
import type { Catalog } from '../../catalog/catalog.ts'
import { readWorkflow } from '../../draft/read.ts'
import { keep } from '../entries.ts'
import { digest } from '../profile.ts'
import { entryStore, markSeen, wasSeen } from '../store.ts'

const folder = join(packageFolder, 'examples', 'library')

const state = service(() => ({ added: false }))

/** Adds each bundled draft once, so that one which the user has removed stays away until it changes. */
export async function addBundled(scope: Scope, catalog: Catalog): Promise<void> {
  if (scope.use(state).added || !scope.use(entryStore).writable) return
  for (const name of readdirSync(folder).filter((file) => /^[\w-]+\.yaml$/.test(file))) {
    const text = readText(join(folder, name))
    const key = `bundled ${digest(text)}`
    if (wasSeen(scope, key)) continue
    const { workflow, problems } = await readWorkflow(scope, text)
    // The catalogue of another release may lack its nodes.
    if (problems.length > 0 || !workflow.nodes.every(({ type }) => catalog.has(type))) continue
    scope.use(entryStore).transaction(() => {
      keep(scope, catalog, workflow, { sourceKind: 'bundled', origin: name })
      markSeen(scope, key)
    })
  }
  scope.use(state).added = true
}
