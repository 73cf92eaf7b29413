import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { hasRole } from '../../core/permission.ts'
import { clip } from '../../core/values.ts'
import { embeddedEngine } from '../engine/embedded.ts'
import type { Engine, Entry, Run, RunFilter } from '../engine/run.ts'
import { checkReader } from '../readers.ts'
import type { StepView } from '../reply.ts'
import { isDistributed } from '../settings.ts'
import { withTemporal } from '../temporal/peers.ts'

export async function engineOf(context: Context): Promise<Engine> {
  if (!isDistributed(context)) return context.use(embeddedEngine)
  return context.use((await withTemporal(() => import('../temporal/engine.ts'))).temporalEngine)
}

/** A run whose process has died is still marked as running, for nobody was left to say otherwise. */
async function asItIs(run: Run, engine: Engine): Promise<Run> {
  if (run.status !== 'running' || (await engine.alive(run))) return run
  const latest = (await engine.store.run(run.runId)) ?? run
  return latest.status === 'running' && latest.turn === run.turn ? { ...run, status: 'interrupted' } : latest
}

export async function findRun(runId: string, engine: Engine): Promise<Run> {
  const run = /^\w+$/.test(runId) ? await engine.store.run(runId) : undefined
  if (!run) throw new FlowjigError('not-found', `There is no run ${runId}. See \`flowjig run list\`.`)
  return asItIs(run, engine)
}

export const viewOf = (run: Run) => ({
  runId: run.runId,
  macro: run.macro,
  version: run.version,
  status: run.status,
  dryRun: run.dry !== undefined,
  actor: run.caller.name,
  startedAt: new Date(run.startedAt).toISOString(),
  ms: run.endedAt && run.endedAt - run.startedAt,
  error: run.error,
  stoppedAt: run.keys,
})

export async function listRuns({ status, ...filter }: RunFilter, context: Context) {
  const engine = await engineOf(context)
  // An error may quote a result.
  const listed = (run: Run) =>
    viewOf(!run.reader || hasRole(context.caller, run.reader) ? run : { ...run, error: undefined })
  const list = async (stored: RunFilter) =>
    Promise.all((await engine.store.list(stored)).map((run) => asItIs(run, engine)))
  if (status !== 'running' && status !== 'interrupted') return (await list({ ...filter, status })).map(listed)
  const all = { macro: filter.macro, offset: 0, limit: filter.offset + filter.limit + 1000 }
  const runs = [...(await list({ ...all, status: 'running' })), ...(await list({ ...all, status: 'interrupted' }))]
  const matching = runs.filter((run) => run.status === status).sort((a, b) => b.startedAt - a.startedAt)
  return matching.slice(filter.offset, filter.offset + filter.limit).map(listed)
}

const shownLength = 2000

function stepView(json: string, run: Run, whole = false): StepView {
  const { key, step, kind, tool, status, attempt, startedAt, ms, n, args, result, error }: Entry = JSON.parse(json)
  const isLong = (value: unknown) =>
    !whole && json.length > shownLength && clip(value, shownLength).length > shownLength
  const shown = (value: unknown) => (isLong(value) ? clip(value, shownLength) : value)
  return {
    ...{ key, step, kind, tool, ms, error },
    status: status === 'running' && run.status !== 'running' ? 'interrupted' : status,
    attempts: attempt === undefined ? undefined : attempt + 1,
    startedAt: new Date(startedAt).toISOString(),
    branch: kind === 'if' || kind === 'switch' ? n : undefined,
    iterations: kind === 'for' || kind === 'range' || (kind === 'while' && ms !== undefined && !error) ? n : undefined,
    args: shown(args),
    result: shown(result),
    clipped: isLong(args) || isLong(result) || undefined,
  }
}

export async function stepsOf(run: Run, engine: Engine, page: { offset: number; limit: number }) {
  const { total, rows } = await engine.store.trace(run.runId, page)
  return { total, steps: rows.map((row) => stepView(row, run)) }
}

async function shownRoot(run: Run, engine: Engine): Promise<Partial<Entry>> {
  return JSON.parse((await engine.store.read(run.runId, '', 'shown')) ?? '{}')
}

export async function runStatus(runId: string, context: Context) {
  const engine = await engineOf(context)
  const run = await findRun(runId, engine)
  // A grant gives a runner the outputs of their own run, though not its steps.
  if (run.caller.name !== context.caller.name) checkReader(`The run ${runId}`, run.reader, context)
  const { total } = await engine.store.trace(runId, { offset: 0, limit: 0 })
  const { steps } = await stepsOf(run, engine, { offset: Math.max(0, total - 1), limit: 1 })
  const outputs = (await shownRoot(run, engine)).result as Record<string, unknown> | undefined
  return { ...viewOf(run), steps: total, latest: steps[0]?.key, outputs }
}

export async function runTrace(
  { id, key, ...page }: { id: string; key?: string; offset: number; limit: number },
  context: Context,
) {
  const engine = await engineOf(context)
  const run = await findRun(id, engine)
  checkReader(`The run ${id}`, run.reader, context)
  const about = { run: viewOf(run), inputs: (await shownRoot(run, engine)).args as Record<string, unknown> | undefined }
  if (!key) return { ...about, offset: page.offset, ...(await stepsOf(run, engine, page)) }
  const row = await engine.store.read(id, key, 'shown')
  if (!row) throw new FlowjigError('not-found', `The run ${id} has no step ${key}.`)
  return { ...about, offset: 0, total: 1, steps: [stepView(row, run, true)] }
}
