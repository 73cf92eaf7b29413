import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { FlowjigError } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { linksOf, type Workflow } from '../workflow.ts'
import { type Fields, fits } from './accepted.ts'
import { isPassing, type N8n, workflowPath } from './client.ts'
import { hasStatus, ProviderError } from './errors.ts'
import { type Instance, instanceOf } from './instance.ts'
import type { StoredWorkflow } from './stored.ts'

const longestName = 128

/** Of the rest, some are the server's to set, and `staticData` is a live workflow's memory, which a save must not reset. */
const written = ['name', 'description', 'nodes', 'connections', 'settings', 'pinData', 'nodeGroups']

const only = (fields: Fields, object: object) =>
  Object.fromEntries(Object.entries(object).filter(([name, value]) => fits(fields, name, value)))

function bodyOf(instance: Instance, top: Fields, workflow: Workflow) {
  if (workflow.name.length > longestName) {
    throw new FlowjigError('invalid', `n8n takes names of up to ${longestName} characters. Shorten the workflow's.`)
  }
  return {
    ...only(top, Object.fromEntries(Object.entries(workflow).filter(([name]) => written.includes(name)))),
    nodes: workflow.nodes.map((node) => only(instance.node, node)),
    settings: only(instance.settings, workflow.settings ?? {}),
  }
}

export const creationBody = (instance: Instance, workflow: Workflow) => bodyOf(instance, instance.create, workflow)

/** The settings and node options that this n8n does not take, and so will not follow. */
export const leftOut = ({ settings, node: fields }: Instance, workflow: Workflow): string[] => {
  const refused = (accepted: Fields, object: object) =>
    Object.entries(object).flatMap(([name, value]) =>
      value && value !== 'DEFAULT' && !fits(accepted, name, value) ? [name] : [],
    )
  return [
    ...refused(settings, workflow.settings ?? {}).map((name) => `settings.${name}`),
    ...workflow.nodes.flatMap((node) => refused(fields, node).map((name) => `${node.name}.${name}`)),
  ]
}

/** What a workflow does, without what n8n assigns or a person only looks at. */
function behaviour({ nodes, connections }: Workflow) {
  const plain = nodes.map(({ id: _, webhookId: __, position: ___, credentials = {}, parameters = {}, ...node }) => {
    const bound = Object.entries(credentials).map(([type, { id, name }]) => [type, id ?? name])
    return { ...node, parameters, bound }
  })
  return JSON.parse(JSON.stringify([plain, linksOf(connections)]))
}

async function named(n8n: N8n, name: string): Promise<StoredWorkflow[]> {
  const found = await n8n.list<StoredWorkflow>('/workflows', { name, excludePinnedData: true })
  return found.filter((stored) => stored.name === name && !stored.isArchived)
}

const isSame = (stored: Workflow, wanted: Workflow) =>
  isDeepStrictEqual({ ...stored.settings, ...wanted.settings }, stored.settings) &&
  isDeepStrictEqual(behaviour(stored), behaviour(wanted))

/**
 * Creates a workflow, unless the very same one is there under the same name. So neither a retry here nor one
 * by the caller makes a duplicate, whatever became of the earlier request.
 */
export async function createWorkflow(
  scope: Scope,
  n8n: N8n,
  workflow: Workflow,
): Promise<{ stored: StoredWorkflow; created: boolean; namesake?: StoredWorkflow }> {
  const instance = await instanceOf(scope, n8n)
  // Without an order n8n runs branches as it did before 1.0.
  const settings = { executionOrder: 'v1', ...workflow.settings }
  const body = creationBody(instance, { ...workflow, settings })
  let failure: unknown
  for (let attempt = 0; ; attempt++) {
    const namesakes = await named(n8n, workflow.name)
    const same = namesakes.find((stored) => isSame(stored, body as unknown as Workflow))
    if (same) return { stored: same, created: attempt > 0 }
    // After a time-out the first request may still be at work.
    if (failure && (attempt === 3 || hasStatus(failure, 504) || !isPassing(failure))) throw failure
    try {
      return { stored: await n8n.request('POST', '/workflows', { body }), created: true, namesake: namesakes[0] }
    } catch (error) {
      if (!isPassing(error) && !(error instanceof ProviderError)) throw error
      failure = error
      await sleep(1000, undefined, { signal: n8n.signal })
    }
  }
}

/** Saves over a workflow. A published one goes live with it only if `live`; the caller checks `holdsDrafts` first. */
export async function updateWorkflow(
  scope: Scope,
  n8n: N8n,
  id: string,
  workflow: Workflow,
  { live }: { live: boolean },
): Promise<StoredWorkflow> {
  const instance = await instanceOf(scope, n8n)
  const query = instance.holdsDrafts ? { publishIfActive: live } : {}
  return n8n.request('PUT', workflowPath(id), { body: bodyOf(instance, instance.update, workflow), query })
}
