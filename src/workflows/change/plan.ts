import { randomUUID } from 'node:crypto'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import type { Catalog } from '../catalog/catalog.ts'
import { readWorkflow, soundWorkflowOf } from '../draft/read.ts'
import { type Fields, isFields, pickFields } from '../draft/values.ts'
import { ValidationError } from '../generate/errors.ts'
import type { N8n } from '../n8n/client.ts'
import { connect } from '../n8n/connect.ts'
import { bindCredentials, type CredentialNeeded } from '../n8n/credentials.ts'
import type { StoredWorkflow } from '../n8n/stored.ts'
import { type Synced, sync } from '../n8n/sync.ts'
import { loadChecker } from '../rules/checker.ts'
import { formatIssue, type Issue } from '../rules/issue.ts'
import type { Workflow } from '../workflow.ts'
import { applyEdits } from './edits.ts'
import { lastRead, revisionOf } from './history.ts'
import { mergeWorkflow } from './merge.ts'
import { Secrets } from './secrets.ts'
import type { Edit } from './shapes.ts'
import { tidy } from './tidy.ts'

export interface Request {
  id: string
  edits?: Edit[]
  workflow?: string | Record<string, unknown>
  revision?: string
  local?: boolean
}

/** A change that is ready to save. */
export interface Plan {
  n8n: N8n
  synced: Synced
  stored: StoredWorkflow
  next: StoredWorkflow
  reason: string
  issues: Issue[]
  credentialsNeeded: CredentialNeeded[]
}

export const changedMeanwhile = ({ name, id, updatedAt }: StoredWorkflow) =>
  new FlowjigError(
    'conflict',
    `Nothing was changed: "${name}" was changed elsewhere since you read it (at ${updatedAt}). Get ${id} again, and redo your change on that.`,
  )

/** The findings that `after` has more of. A rename or a shifted list makes no old one new. */
function added(before: Workflow, after: Workflow, check: (workflow: unknown) => Issue[]): Issue[] {
  const keyIn = ({ nodes }: Workflow) => {
    const ids = new Map(nodes.map(({ name, id }) => [name, id ?? name]))
    return ({ rule, severity, node, path }: Issue) =>
      JSON.stringify([rule, severity, ids.get(node ?? ''), path.replace(/^connections.*|\[\d+\]/gs, '')])
  }
  const old = new Map<string, number>()
  for (const key of check(before).map(keyIn(before))) old.set(key, (old.get(key) ?? 0) + 1)
  const keyOf = keyIn(after)
  return check(after).filter((issue) => {
    const left = old.get(keyOf(issue)) ?? 0
    old.set(keyOf(issue), left - 1)
    return left <= 0
  })
}

async function rewritten(context: Context, stored: StoredWorkflow, given: unknown, catalog: Catalog) {
  const source = await readWorkflow(context, given)
  const next = soundWorkflowOf(source)
  // Compiling gives a draft the new execution order, and writing spells out the old one: neither asks for a change.
  const stated = isFields(source.written) ? Object(source.written.settings) : next.settings
  const usual: Fields = { executionOrder: 'v0', ...stored.settings }
  const settings = pickFields(next.settings ?? {}, (value, key) => key in stated && value !== usual[key])
  return mergeWorkflow(stored, { ...next, settings }, catalog)
}

/** Binds the credentials of the nodes that changed, and leaves every other as it is. */
async function bound(n8n: N8n, catalog: Catalog, stored: Workflow, next: StoredWorkflow) {
  const old = new Map(stored.nodes.map((node) => [node.id, node]))
  const needs = (node: Workflow['nodes'][number] | undefined) =>
    node &&
    JSON.stringify([node.credentials, catalog.node(node.type, node.typeVersion)?.credentials(node.parameters ?? {})])
  const nodes = next.nodes.filter((node) => needs(node) !== needs(old.get(node.id)))
  const { workflow, credentialsNeeded } = await bindCredentials(n8n, catalog, { ...next, nodes })
  const rebound = new Map(workflow.nodes.map((node) => [node.name, node]))
  return { next: { ...next, nodes: next.nodes.map((node) => rebound.get(node.name) ?? node) }, credentialsNeeded }
}

/** Works out a change, and refuses it if it comes too late or adds an error. It saves nothing. */
export async function planChange(context: Context, request: Request): Promise<Plan> {
  const { id, edits = [], workflow } = request
  if (edits.length === 0 && workflow === undefined) throw new GuardError('Give edits, or a whole workflow.')
  const n8n = await connect(context, request)
  const [synced, stored] = await Promise.all([sync(context, n8n), n8n.workflow(id)])
  const seen = request.revision ?? lastRead(context, n8n, id)
  if (seen !== undefined && seen !== revisionOf(stored)) throw changedMeanwhile(stored)

  // All that could quote a value sees markers in place of the secrets.
  const secrets = new Secrets(context)
  // Old workflows have nodes with no id, which from here on would pass for new ones.
  const identified = { ...stored, nodes: stored.nodes.map((node) => ({ ...node, id: node.id ?? randomUUID() })) }
  const before = secrets.hide(identified)
  const whole = workflow === undefined ? before : await rewritten(context, before, workflow, synced.catalog)
  const after = tidy(before, applyEdits(whole, edits, synced.catalog))
  const issues = added(before, after, (await loadChecker(context)).check)
  const errors = issues.filter(({ severity }) => severity === 'error')
  if (errors.length > 0) {
    throw new ValidationError(
      `Nothing was changed, as the change adds errors:\n${errors.map(formatIssue).join('\n')}`,
      issues,
    )
  }
  const ready = await bound(n8n, synced.catalog, identified, secrets.restore(after))
  return { n8n, synced, stored, issues, reason: workflow === undefined ? 'edit' : 'deploy', ...ready }
}
