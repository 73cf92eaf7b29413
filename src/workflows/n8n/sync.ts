import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { type Catalog, isBuiltIn } from '../catalog/catalog.ts'
import { loadCatalog, useRelease } from '../catalog/load.ts'
import type { Workflow } from '../workflow.ts'
import type { N8n } from './client.ts'
import { type Instance, instanceOf } from './instance.ts'

export interface Synced {
  instance: Instance
  catalog: Catalog
  /** Why the catalogue may not be this n8n's own. */
  doubt?: string
}

/** Switches the workspace to this n8n's catalogue. After first contact it costs next to nothing. */
export async function sync(context: Context, n8n: N8n, options?: { anew: boolean }): Promise<Synced> {
  const instance = await instanceOf(context, n8n, options)
  const { version } = instance
  let reason = version ? 'Your settings choose the catalogue' : 'This n8n does not tell its version'
  try {
    if (version) await useRelease(context, version)
  } catch (error) {
    reason = `The catalogue of n8n ${version} could not be fetched (${messageOf(error).split('\n')[0]})`
  }
  const catalog = await loadCatalog(context)
  if (version && catalog.release === version) return { instance, catalog }
  const used = catalog.release ? `that of n8n ${catalog.release}` : 'the one in nodeSources'
  return { instance, catalog, doubt: `${reason}, so Flowjig uses ${used}.` }
}

/** n8n publishes a node of a version that it lacks, and then runs it as another version or not at all. */
export function checkVersions({ instance, catalog, doubt }: Synced, { nodes }: Workflow): void {
  const lacking = nodes.filter(
    ({ type, typeVersion, disabled }) => !doubt && !disabled && isBuiltIn(type) && !catalog.node(type, typeVersion),
  )
  const lines = lacking.map(({ name, type, typeVersion }) => {
    const versions = catalog.versions(type).join(', ')
    return `"${name}" is ${catalog.shortName(type)} ${typeVersion}; n8n ${instance.version} has ${versions || 'no such node'}.`
  })
  if (lines.length > 0) throw new FlowjigError('invalid', `Not activated. ${lines.join('\n')}`)
}
