import type { Context } from '../../core/operation.ts'
import type { Scope } from '../../core/services.ts'
import { tables } from '../../platform/database.ts'
import { sha256 } from '../../platform/digest.ts'
import type { StoredWorkflow } from '../n8n/stored.ts'

const store = tables('history', [
  `CREATE TABLE workflow_versions (
     url TEXT NOT NULL, id TEXT NOT NULL, version INTEGER NOT NULL, savedAt TEXT NOT NULL, reason TEXT NOT NULL,
     name TEXT NOT NULL, nodes INTEGER NOT NULL, workflow TEXT NOT NULL, PRIMARY KEY (url, id, version));
   CREATE TABLE workflow_reads (
     url TEXT NOT NULL, id TEXT NOT NULL, reader TEXT NOT NULL, revision TEXT NOT NULL, readAt INTEGER NOT NULL,
     PRIMARY KEY (url, id, reader))`,
])

const versionsKept = 50
const readsKeptMs = 90 * 24 * 3_600_000

interface Host {
  baseUrl: string
}

/** Keeps a workflow as it is before a change or a delete, and gives that version's number. */
export function saveVersion(scope: Scope, { baseUrl }: Host, stored: StoredWorkflow, reason: string): number {
  const database = scope.use(store)
  const { id, name, nodes } = stored
  return database.transaction(() => {
    const last = 'SELECT max(version) AS version FROM workflow_versions WHERE url = ? AND id = ?'
    const version = (database.get<{ version: number | null }>(last, baseUrl, id)?.version ?? 0) + 1
    const row = [baseUrl, id, version, new Date().toISOString(), reason, name, nodes.length, JSON.stringify(stored)]
    database.run('INSERT INTO workflow_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...row)
    database.run(
      'DELETE FROM workflow_versions WHERE url = ? AND id = ? AND version <= ?',
      baseUrl,
      id,
      version - versionsKept,
    )
    return version
  })
}

/** For a change that n8n refused, so that a rollback undoes the last one that took place. */
export function dropVersion(scope: Scope, { baseUrl }: Host, id: string, version: number): void {
  scope.use(store).run('DELETE FROM workflow_versions WHERE url = ? AND id = ? AND version = ?', baseUrl, id, version)
}

export interface Version {
  workflowId: string
  version: number
  savedAt: string
  reason: string
  name: string
  nodes: number
}

/** Latest first. Without an id, those of every workflow, deleted ones included. */
export const listVersions = (scope: Scope, { baseUrl }: Host, id: string | undefined, limit: number): Version[] =>
  scope.use(store).all(
    `SELECT id AS workflowId, version, savedAt, reason, name, nodes FROM workflow_versions
     WHERE url = ? AND id = coalesce(?, id) ORDER BY savedAt DESC, version DESC LIMIT ?`,
    baseUrl,
    id,
    limit,
  )

/** That version, or else the latest. */
export function readVersion(scope: Scope, { baseUrl }: Host, id: string, version?: number): StoredWorkflow | undefined {
  const row = scope.use(store).get<{ workflow: string }>(
    `SELECT workflow FROM workflow_versions WHERE url = ? AND id = ? AND version = coalesce(?, version)
     ORDER BY version DESC LIMIT 1`,
    baseUrl,
    id,
    version,
  )
  return row && JSON.parse(row.workflow)
}

/** Changes whenever the workflow does. n8n's own `versionId` overlooks the name and the settings. */
export const revisionOf = ({ name, description, nodes, connections, settings }: StoredWorkflow): string =>
  sha256(JSON.stringify([name, description || '', nodes, connections, settings]), 8)

/** Notes what this caller has seen, so that its next change is refused if somebody else's came between. */
export function noteRead(context: Context, { baseUrl }: Host, stored: StoredWorkflow): void {
  const database = context.use(store)
  const row = [baseUrl, stored.id, context.caller.session, revisionOf(stored), Date.now()]
  database.run('INSERT OR REPLACE INTO workflow_reads VALUES (?, ?, ?, ?, ?)', ...row)
  database.run('DELETE FROM workflow_reads WHERE readAt < ?', Date.now() - readsKeptMs)
}

export const lastRead = (context: Context, { baseUrl }: Host, id: string): string | undefined =>
  context
    .use(store)
    .get<{ revision: string }>(
      'SELECT revision FROM workflow_reads WHERE url = ? AND id = ? AND reader = ?',
      baseUrl,
      id,
      context.caller.session,
    )?.revision
