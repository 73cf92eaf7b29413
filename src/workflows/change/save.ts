import { isDeepStrictEqual } from 'node:util'
import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { mapFields } from '../draft/values.ts'
import { goLiveQuestion, stateOf } from '../n8n/describe.ts'
import { hasStatus } from '../n8n/errors.ts'
import { publish } from '../n8n/publish.ts'
import { leftOut, updateWorkflow } from '../n8n/save.ts'
import type { StoredWorkflow } from '../n8n/stored.ts'
import { checkVersions } from '../n8n/sync.ts'
import type { Workflow } from '../workflow.ts'
import { diffOf } from './diff.ts'
import { dropVersion, lastRead, noteRead, revisionOf, saveVersion } from './history.ts'
import { changedMeanwhile, type Plan } from './plan.ts'
import { Secrets } from './secrets.ts'
import type { Changed } from './shapes.ts'

export const isUnpublished = ({ active, activeVersionId, versionId }: StoredWorkflow): boolean =>
  active && !!activeVersionId && activeVersionId !== versionId

const plain = (value: unknown) => JSON.parse(JSON.stringify(value ?? {}))

const differ = (a: Workflow, b: Workflow, keys: (keyof Workflow)[]) =>
  keys.some((key) => !isDeepStrictEqual(plain(a[key] || undefined), plain(b[key] || undefined)))

function diffFor(context: Context, { synced }: Plan, before: Workflow, after: Workflow): string {
  const secrets = new Secrets(context)
  return diffOf(secrets.hide(before), secrets.hide(after), synced.catalog)
}

/** It shows the change from what is live, as an earlier saved change goes live with this one. */
export function liveQuestion(context: Context, plan: Plan): string {
  const { n8n, stored, next } = plan
  const { nodes, connections } = stored.activeVersion ?? stored
  return `${goLiveQuestion(n8n, next)}\n${diffFor(context, plan, { ...stored, nodes, connections }, next)}`.trim()
}

function refuseGoingLive({ stored, next, synced }: Plan): void {
  const refuse = (reason: string) => {
    const advice = 'Ask for it to go live with activate, or deactivate the workflow first.'
    throw new FlowjigError('conflict', `Nothing was changed: "${stored.name}" is live, and ${reason}. ${advice}`)
  }
  if (differ(stored, next, ['settings'])) refuse('n8n applies a change of settings at once')
  if (!synced.instance.holdsDrafts && (isUnpublished(stored) || differ(stored, next, ['nodes', 'connections']))) {
    refuse('this n8n cannot hold a change as a draft')
  }
}

/** Saves the old version here, then the new one in n8n. */
async function put(context: Context, { n8n, stored, next, reason }: Plan) {
  // n8n has no conditional save, so the gap in which another's change could be lost is kept to one request.
  const latest = await n8n.workflow(stored.id)
  if (revisionOf(latest) !== revisionOf(stored)) throw changedMeanwhile(latest)
  if (latest.active && !stored.active) throw changedMeanwhile(latest)
  // n8n merges settings, and takes this word for removing one.
  const reset = mapFields(stored.settings ?? {}, (_, key) => (key === 'executionOrder' ? 'v0' : 'DEFAULT'))
  const body = { ...next, settings: { ...reset, ...next.settings } }
  const previous = saveVersion(context, n8n, latest, reason)
  const saved = await updateWorkflow(context, n8n, stored.id, body, { live: false }).catch(async (error) => {
    const refused = hasStatus(error, 400, 403) && revisionOf(await n8n.workflow(stored.id)) === revisionOf(stored)
    if (refused) dropVersion(context, n8n, stored.id, previous)
    throw error
  })
  if (lastRead(context, n8n, stored.id)) noteRead(context, n8n, saved)
  return { saved, previous }
}

/** Carries out a plan. A published workflow's live version changes only with `activate`. */
export async function saveChange(
  context: Context,
  plan: Plan,
  { activate, dryRun }: { activate?: boolean; dryRun?: boolean },
): Promise<Changed> {
  const { n8n, synced, stored, next, issues, credentialsNeeded } = plan
  const changed = differ(stored, next, ['name', 'description', 'nodes', 'connections', 'settings', 'pinData'])
  if (changed && stored.isArchived)
    throw new FlowjigError('conflict', `"${stored.name}" is archived. Unarchive it in n8n first.`)
  if (changed && stored.active && !activate && !dryRun) refuseGoingLive(plan)
  if (activate) checkVersions(synced, next)

  const { saved, previous } = changed && !dryRun ? await put(context, plan) : { saved: stored, previous: undefined }
  const goLive = () =>
    publish(n8n, stored.id).catch((error) => {
      if (error instanceof FlowjigError && previous) error.message = `Saved, but not made live: ${error.message}`
      throw error
    })
  const final = activate && !dryRun ? (await goLive()).stored : saved

  const known = new Set(leftOut(synced.instance, stored))
  const removed = Object.keys(stored.settings ?? {}).filter((key) => !Object.hasOwn(next.settings ?? {}, key))
  const refused = [
    ...leftOut(synced.instance, next).filter((name) => !known.has(name)),
    ...removed
      .filter((key) => previous && saved.settings?.[key] === stored.settings?.[key])
      .map((key) => `removing settings.${key}`),
  ]
  return {
    ...stateOf(n8n, final),
    saved: previous !== undefined,
    unpublished: isUnpublished(final),
    diff: diffFor(context, plan, stored, dryRun ? next : saved),
    revision: revisionOf(saved),
    previous,
    issues,
    credentialsNeeded,
    notes: refused.length > 0 ? [`This n8n's API does not take: ${refused.join(', ')}.`] : [],
  }
}
