import { z } from 'zod'
import type { CallRecord } from '../core/capability.ts'
import { messageOf } from '../core/errors.ts'
import { type Scope, service, warn, warnOnce } from '../core/services.ts'
import { settings } from './config.ts'
import { type Database, tables } from './database.ts'
import { Tally } from './metrics.ts'
import { isSecretKey, redact, redacted, redactText } from './secrets.ts'

export const severities = ['debug', 'info', 'warning', 'error', 'critical'] as const
export type Severity = (typeof severities)[number]

export const auditEvent = z.object({
  id: z.int(),
  time: z.iso.datetime(),
  severity: z.enum(severities),
  kind: z.enum(['operation', 'tool', 'run', 'upstream', 'access']),
  actor: z.string(),
  name: z.string().describe('The operation, tool or upstream.'),
  outcome: z.string().describe('"ok", "failed", an error code, or what became of a connection.'),
  ms: z.number().optional(),
  message: z.string().optional(),
  input: z.unknown().optional().describe('The start of the input, less its secrets.'),
})
export type AuditEvent = z.output<typeof auditEvent>

export const auditSettings = settings(
  {
    audit: z.boolean().default(true).describe('Whether calls are written to the audit trail.'),
    auditLevel: z.enum(severities).default('debug').describe('The least severity that the audit trail keeps.'),
    auditDays: z.number().positive().default(30).describe('For how many days audit events and metrics are kept.'),
    auditEvents: z.int().positive().default(1_000_000).describe('The most audit events that a workspace keeps.'),
    metrics: z.boolean().default(true).describe('Whether calls are counted and timed.'),
  },
  { shared: true },
)

export const auditTables = tables('audit', [
  `CREATE TABLE audit (
    id INTEGER PRIMARY KEY, time INTEGER NOT NULL, severity INTEGER NOT NULL, kind TEXT NOT NULL, actor TEXT NOT NULL,
    name TEXT NOT NULL, outcome TEXT NOT NULL, ms REAL, message TEXT, input TEXT
  );
  CREATE INDEX audit_by_time ON audit (time);
  CREATE TABLE metrics (
    minute INTEGER, name TEXT, bucket INTEGER, calls INTEGER NOT NULL, errors INTEGER NOT NULL, ms REAL NOT NULL,
    PRIMARY KEY (minute, name, bucket)
  ) WITHOUT ROWID`,
])

type Entry = Omit<AuditEvent, 'id' | 'time'> & { time?: number }

/** Events wait this long to be written together, so that no call waits for the disk. */
const flushMs = 200
const maxBatch = 500
const pruneMs = 60_000

const kept = { values: 40, depth: 4, text: 200, message: 2000 }

/** A secret must be seen whole to be known, so a text is redacted over a longer stretch than is kept. */
const clip = (text: string, length: number) =>
  text.length <= length ? text : `${redactText(text.slice(0, length + 1000)).slice(0, length)}…`

const hide = (text: string, secrets: readonly string[]) =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, redacted), text)

/** How many more values an outline may hold, and the texts that it may not. */
interface Budget {
  values: number
  secrets: readonly string[]
}

/** The start of a value of any size, in constant time. What `env` and `headers` hold is secret whatever its name. */
function outline(value: unknown, budget: Budget, depth = 0, hidden = false): unknown {
  if (typeof value !== 'object' || value === null) {
    if (hidden || (typeof value === 'number' && budget.secrets.includes(String(value)))) return redacted
    return typeof value === 'string' ? clip(hide(value, budget.secrets), kept.text) : value
  }
  if (depth === kept.depth) return '…'
  if (Array.isArray(value)) {
    const items = value.slice(0, Math.max(budget.values, 0))
    budget.values -= items.length
    const followsSecretFlag = (at: number) =>
      typeof items[at - 1] === 'string' && /^--[\w-]{1,40}$/.test(items[at - 1]) && isSecretKey(items[at - 1])
    return items.map((item, at) => outline(item, budget, depth + 1, hidden || followsSecretFlag(at)))
  }
  const entries: [string, unknown][] = []
  for (const key in value) {
    if (budget.values-- <= 0) break
    const secret = hidden || key === 'env' || key === 'headers'
    // The gateway leaves a very long text undecoded behind a getter, and so does this.
    const { get, value: item } = Object.getOwnPropertyDescriptor(value, key) ?? {}
    entries.push([clip(key, kept.text), get ? '…' : outline(item, budget, depth + 1, secret)])
  }
  return Object.fromEntries(entries)
}

function severityOf({ operation, error }: CallRecord, failed: boolean): Severity {
  if (error) return error.code === 'failed' || error.code === 'unavailable' ? 'error' : 'warning'
  if (failed) return operation.tool ? 'error' : 'warning'
  return operation.effect === 'read' && !operation.origin ? 'debug' : 'info'
}

/** Writes a workspace's audit trail and metrics. */
class Recorder {
  readonly #scope: Scope
  readonly #settings: z.output<typeof auditSettings.schema>
  readonly #database?: Database
  readonly #tally = new Tally()
  readonly #calls: CallRecord[] = []
  #entries: Entry[] = []
  #timer?: NodeJS.Timeout
  #prunedAt = 0
  #closed = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#settings = scope.use(auditSettings)
    // Opened first, so that it closes after the last events are written.
    if (this.#settings.audit || this.#settings.metrics) this.#database = scope.use(auditTables)
    scope.onClose(() => {
      this.flush()
      this.#closed = true
    })
  }

  record(entry: Entry): void {
    const { audit, auditLevel } = this.#settings
    if (audit && severities.indexOf(entry.severity) >= severities.indexOf(auditLevel)) {
      entry.time ??= Date.now()
      this.#entries.push(entry)
    }
    if (this.#entries.length === maxBatch) setImmediate(() => this.flush())
    this.#timer ??= setTimeout(() => this.flush(), flushMs).unref()
  }

  /** Looks at the call only once its answer is on the way. */
  recordCall(call: CallRecord): void {
    if (this.#calls.push(call) === 1) process.nextTick(this.#takeCalls)
  }

  readonly #takeCalls = () => {
    for (const call of this.#calls.splice(0)) {
      try {
        this.#take(call)
      } catch (error) {
        warn(this.#scope, `The call of ${call.operation.name} could not be audited: ${messageOf(error)}`)
      }
    }
  }

  #take(call: CallRecord): void {
    const { operation, caller, input, output, error, secrets, startedAt, ms } = call
    // Below its first line, a refusal spells out the input, secrets and all.
    const message = error?.code === 'denied' ? error.message.split('\n')[0] : error?.message
    const failed = error !== undefined || operation.failed?.(output) === true
    // Findings, such as those of a check, are no error of the call's.
    const isError = error !== undefined || (operation.tool ? failed : operation.isError?.(output) === true)
    if (this.#settings.metrics) this.#tally.add(operation.name, startedAt + ms, ms, isError)
    this.record({
      time: Math.round(startedAt + ms),
      severity: severityOf(call, failed),
      kind: error?.code === 'denied' ? 'access' : operation.origin ? 'tool' : 'operation',
      actor: caller.name,
      name: operation.name,
      outcome: error?.code ?? (failed ? 'failed' : 'ok'),
      ms,
      message: message && hide(message, secrets),
      input: outline(input, { values: kept.values, secrets }),
    })
  }

  flush(): void {
    this.#takeCalls()
    clearTimeout(this.#timer)
    const entries = this.#entries
    const waited = this.#timer !== undefined
    this.#timer = undefined
    this.#entries = []
    const database = this.#database
    if (!database || !waited || this.#closed) return
    try {
      const rows = entries.map(({ time, severity, kind, actor, name, outcome, ms, message, input }) => [
        ...[time, severities.indexOf(severity), kind, actor, name, outcome, ms && Math.round(ms * 1000) / 1000],
        message && redactText(clip(message, kept.message)),
        input === undefined ? null : JSON.stringify(redact(input)),
      ])
      const columns = Array.from({ length: 9 }, (_, column) => `value ->> ${column}`)
      database.transaction(() => {
        database.run(`INSERT INTO audit SELECT NULL, ${columns} FROM json_each(?)`, JSON.stringify(rows))
        this.#tally.save(database)
        if (Date.now() - this.#prunedAt > pruneMs) this.#prune(database)
      })
    } catch (error) {
      warnOnce(this.#scope, 'Calls are missing from the audit trail', error)
    }
  }

  #prune(database: Database): void {
    this.#prunedAt = Date.now()
    const oldest = Date.now() - this.#settings.auditDays * 86_400_000
    database.run('DELETE FROM audit WHERE time < ?', oldest)
    database.run('DELETE FROM audit WHERE id <= (SELECT max(id) FROM audit) - ?', this.#settings.auditEvents)
    database.run('DELETE FROM metrics WHERE minute BETWEEN 1 AND ?', oldest / 60_000)
  }
}

export const audit = service((scope) => new Recorder(scope))
