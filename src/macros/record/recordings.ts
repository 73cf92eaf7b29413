import type { Role } from '../../core/caller.ts'
import type { CallRecord } from '../../core/capability.ts'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import type { Scope } from '../../core/services.ts'
import { type ToolResult, textOf } from '../../core/tool.ts'
import { tables } from '../../platform/database.ts'
import { announceChange } from '../folder.ts'
import { newId, toolPrefix } from '../names.ts'
import { checkReader, readerOf, strictest } from '../readers.ts'
import { macroSettings } from '../settings.ts'
import { asResult, partOf, resultOf } from '../values/result.ts'
import { conceal, secretsIn } from './conceal.ts'
import { recorders } from './recorders.ts'

export interface RecordedCall {
  /** From 1, in the order that the calls ended. */
  n: number
  /** A tool as a step names it. A macro is `macro__<id>`. */
  tool: string
  args: Record<string, unknown>
  result?: ToolResult
  error?: string
  readOnly: boolean
  /** The least role that may see it, where its tool is kept from runners. */
  reader?: Role
  ms: number
}

export interface Recording {
  id: string
  name: string
  actor: string
  startedAt: number
  endedAt: number | null
}

const maxCalls = 10_000

const recordingTables = tables('recordings', [
  `CREATE TABLE recordings (
     id TEXT PRIMARY KEY, name TEXT NOT NULL, actor TEXT NOT NULL, session TEXT NOT NULL,
     startedAt INTEGER NOT NULL, endedAt INTEGER, storedAt INTEGER NOT NULL);
   CREATE TABLE recorded_calls (
     recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, n INTEGER NOT NULL, call TEXT NOT NULL,
     PRIMARY KEY (recording, n));`,
])

function writeCall(
  id: string,
  { args, result, error, ...call }: RecordedCall,
  secrets: Iterable<string>,
  scope: Scope,
) {
  const json = JSON.stringify({ ...call, ...conceal({ args, result, error }, id, secrets) })
  scope.use(recordingTables).run('INSERT OR REPLACE INTO recorded_calls VALUES (?, ?, ?)', id, call.n, json)
}

/** Puts marks in place of these secrets in the calls stored so far, and leaves none of their bytes in the files. */
export function forgetSecrets(id: string, secrets: string[], scope: Scope): void {
  const database = scope.use(recordingTables)
  const sql = 'SELECT call FROM recorded_calls WHERE recording = ? AND instr(call, ?)'
  const holding = secrets.flatMap((secret) =>
    database.all<{ call: string }>(sql, id, JSON.stringify(secret).slice(1, -1)),
  )
  if (holding.length === 0) return
  zeroWhatIsFreed(scope)
  for (const { call } of holding) writeCall(id, JSON.parse(call), secrets, scope)
  database.all('PRAGMA wal_checkpoint(TRUNCATE)')
}

/** From a recording's start, for SQLite also leaves a copy of a row behind when it moves it to another page. */
const zeroWhatIsFreed = (scope: Scope) => scope.use(recordingTables).all('PRAGMA secure_delete = ON')

/** Stores a new recording, and gives the function that adds a call to it. */
export function openRecording({ id, name, actor, startedAt, endedAt }: Recording, context: Context) {
  const database = context.use(recordingTables)
  zeroWhatIsFreed(context)
  database.run(
    'DELETE FROM recordings WHERE storedAt < ?',
    Date.now() - context.use(macroSettings).runDays * 86_400_000,
  )
  const row = [id, name, actor, context.caller.session, startedAt, endedAt, Date.now()]
  database.run('INSERT INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?)', ...row)
  const secrets = new Set<string>()
  let count = 0
  return (call: Omit<RecordedCall, 'n'>, declared: readonly string[] = []): void => {
    if (count === maxCalls) throw new FlowjigError('limit', `A recording holds at most ${maxCalls} calls.`)
    const fresh = [...declared, ...secretsIn([call.args, call.result])].filter(
      (secret) => !secrets.has(secret) && secrets.add(secret),
    )
    writeCall(id, { ...call, n: ++count }, secrets, context)
    // Only its use as a secret may have shown that a word in an earlier result is one.
    forgetSecrets(id, fresh, context)
  }
}

/** Looking after macros and upstreams is no part of a chain. */
const housekeeping = /^(?:record|recording|run|macro)_(?!_|run$)|^upstream_(?:search|call|list|check)$/

function callOf({ operation, input, output, error, ms }: CallRecord): Omit<RecordedCall, 'n'> | undefined {
  const { origin, name } = operation
  // A relayed resource or prompt is no operation that a step could name.
  const isRelay = !operation.toolset && !operation.commands
  if (!origin && (isRelay || housekeeping.test(name))) return undefined
  const args = (input ?? {}) as Record<string, unknown>
  const result = error ? undefined : resultOf(operation, output)
  const failure = error?.message ?? (result && operation.failed?.(output) ? textOf(result) : undefined)
  const call = {
    args,
    result,
    error: failure,
    readOnly: operation.effect === 'read',
    reader: readerOf(operation),
    ms: Math.round(ms),
  }
  if (origin) return { tool: `${origin.upstream}__${origin.tool}`, ...call }
  if (name !== 'macro_run' && !name.startsWith(toolPrefix)) return { tool: name, ...call }
  const outputs = result && asResult((partOf(result, 'outputs') as { outputs?: unknown }).outputs ?? {})
  if (name !== 'macro_run') return { tool: name, ...call, result: outputs }
  return args.dryRun
    ? undefined
    : { tool: toolPrefix + args.id, ...call, args: { ...(args.input as object) }, result: outputs }
}

export function startRecording(name: string, context: Context): { id: string; name: string } {
  const active = context.use(recorders)
  const { session, name: actor } = context.caller
  if (active.has(session))
    throw new FlowjigError('conflict', 'A recording is under way. End it with record_stop first.')
  const id = newId()
  const store = openRecording({ id, name, actor, startedAt: Date.now(), endedAt: null }, context)
  let fault: string | undefined
  const add = (ended: CallRecord) => {
    // A call that has had its effect must not fail for the sake of its record.
    try {
      const call = fault ? undefined : callOf(ended)
      if (call) store({ ...call, reader: strictest([call.reader, active.get(session)?.reader]) }, ended.secrets)
    } catch (error) {
      fault = messageOf(error)
    }
  }
  active.set(session, { id, add, fault: () => fault })
  announceChange(context, ['resources'])
  return { id, name }
}

export function stopRecording(context: Context): { id: string; fault?: string } {
  const recorder = context.use(recorders).get(context.caller.session)
  if (!recorder) throw new FlowjigError('conflict', 'No recording is under way on this connection. Use record_start.')
  context.use(recorders).delete(context.caller.session)
  context.use(recordingTables).run('UPDATE recordings SET endedAt = ? WHERE id = ?', Date.now(), recorder.id)
  return { id: recorder.id, fault: recorder.fault() }
}

const columns = 'id, name, actor, startedAt, endedAt'

export const listRecordings = ({ limit, offset }: { limit: number; offset: number }, scope: Scope) =>
  scope.use(recordingTables).all<Recording & { calls: number }>(
    `SELECT ${columns}, (SELECT count(*) FROM recorded_calls WHERE recording = id) AS calls
       FROM recordings ORDER BY rowid DESC LIMIT ? OFFSET ?`,
    limit,
    offset,
  )

/** By id or name. With neither, the caller's own last one before anyone else's. */
export function findRecording(wanted: string | undefined, context: Context): Recording | undefined {
  const sql = `SELECT ${columns} FROM recordings WHERE ?1 IS NULL OR ?1 IN (id, name)
               ORDER BY session = ?2 DESC, rowid DESC LIMIT 1`
  return context.use(recordingTables).get<Recording>(sql, wanted, context.caller.session)
}

export function readRecording(wanted: string | undefined, context: Context): Recording & { calls: RecordedCall[] } {
  const recording = findRecording(wanted, context)
  if (!recording) {
    const advice = wanted ? ` ${wanted}. See \`flowjig recording list\`` : ' yet. Make one with record_start'
    throw new FlowjigError('not-found', `There is no recording${advice}.`)
  }
  const sql = 'SELECT call FROM recorded_calls WHERE recording = ? ORDER BY n'
  const rows = context.use(recordingTables).all<{ call: string }>(sql, recording.id)
  const calls = rows.map(({ call }): RecordedCall => JSON.parse(call))
  checkReader(`The recording "${recording.name}"`, strictest(calls.map(({ reader }) => reader)), context)
  return { ...recording, calls }
}

export function deleteRecording(wanted: string, context: Context): { id: string } {
  const { id } = readRecording(wanted, context)
  context.use(recordingTables).run('DELETE FROM recordings WHERE id = ?', id)
  announceChange(context, ['resources'])
  return { id }
}
