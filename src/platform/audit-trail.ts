import type { Scope } from '../core/services.ts'
import { type AuditEvent, audit, auditTables, type Severity, severities } from './audit.ts'
import type { Database, SqlValue } from './database.ts'

export interface AuditFilter {
  /** Milliseconds since 1970. */
  since?: number
  until?: number
  /** The least severity. */
  severity?: Severity
  kind?: string
  actor?: string
  /** May hold `*`. */
  name?: string
  /** Only events with a smaller id, or with a greater one. */
  before?: number
  after?: number
}

const conditions: Record<keyof AuditFilter, string> = {
  since: 'time >= ?',
  until: 'time < ?',
  severity: 'severity >= ?',
  kind: 'kind = ?',
  actor: 'actor GLOB ?',
  name: 'name GLOB ?',
  before: 'id < ?',
  after: 'id > ?',
}

type Row = Omit<AuditEvent, 'time' | 'severity'> & { time: number; severity: number; input: string | null }

const eventOf = ({ id, time, severity, ms, message, input, ...rest }: Row): AuditEvent => ({
  id,
  time: new Date(time).toISOString(),
  severity: severities[severity] as Severity,
  ...rest,
  ...(ms !== null && { ms }),
  ...(message !== null && { message }),
  ...(input !== null && { input: JSON.parse(input) }),
})

/** The workspace's trail and metrics, with this process's latest calls in them. */
export function flushedTrail(scope: Scope): Database {
  scope.use(audit).flush()
  return scope.use(auditTables)
}

export function findEvents(scope: Scope, filter: AuditFilter, limit: number, order: 'ASC' | 'DESC'): AuditEvent[] {
  const values: Record<string, SqlValue> = {
    ...filter,
    severity: filter.severity && severities.indexOf(filter.severity),
  }
  const used = Object.entries(conditions).filter(([key]) => values[key] !== undefined)
  const where = ['true', ...used.map(([, condition]) => condition)].join(' AND ')
  // Going by id stops at the limit, where the index on time would sort every event that fits.
  const sql = `SELECT * FROM audit NOT INDEXED WHERE ${where} ORDER BY id ${order} LIMIT ?`
  return flushedTrail(scope)
    .all<Row>(sql, ...used.map(([key]) => values[key]), limit)
    .map(eventOf)
}

const pollMs = 300
const maxPush = 500

/**
 * Hands over the workspace's new events, oldest first, until the signal aborts. They include those of other
 * Flowjig processes. After a burst, only its last 500 are handed over.
 */
export function watchEvents(scope: Scope, listener: (events: AuditEvent[]) => void, signal: AbortSignal): void {
  if (signal.aborted) return
  let after = findEvents(scope, {}, 1, 'DESC')[0]?.id ?? 0
  const timer = setInterval(() => {
    const events = findEvents(scope, { after }, maxPush, 'DESC').reverse()
    after = events.at(-1)?.id ?? after
    if (events.length > 0) listener(events)
  }, pollMs).unref()
  signal.addEventListener('abort', () => clearInterval(timer))
}
