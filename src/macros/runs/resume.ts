import { setTimeout } from 'node:timers/promises'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import type { Approval, Context } from '../../core/operation.ts'
import { clip } from '../../core/values.ts'
import { Journal, secretInputs } from '../engine/journal.ts'
import type { Engine, Entry, Macros, Run } from '../engine/run.ts'
import type { Reply } from '../reply.ts'
import { engineOf, findRun, viewOf } from './lookup.ts'
import { drive, permit, replyOf } from './start.ts'

interface Request {
  id: string
  interrupted?: 'repeat' | 'skip'
  step?: string
  wait: boolean
}

/** The calls that got no answer, and that would do harm if they had their effect and were made again. */
async function doubtfulCalls(run: Run, engine: Engine): Promise<Entry[]> {
  const found: Entry[] = []
  for (let offset = 0, total = 1; offset < total; offset += 1000) {
    const page = await engine.store.trace(run.runId, { offset, limit: 1000 })
    total = page.total
    for (const entry of page.rows.map((row): Entry => JSON.parse(row))) {
      const unanswered = entry.status === 'running' || (entry.unsure && run.keys?.includes(entry.key))
      if (entry.kind === 'tool' && unanswered && !entry.idempotent) found.push(entry)
    }
  }
  return found
}

const named = (calls: Entry[]) => calls.map(({ key, tool, args }) => `${key} (${tool} ${clip(args, 200)})`).join(', ')

export async function resumeApproval(
  { id, interrupted, step }: Request,
  context: Context,
): Promise<Approval | undefined> {
  if (!interrupted) return undefined
  const engine = await engineOf(context)
  const calls = (await doubtfulCalls(await findRun(id, engine), engine)).filter(({ key }) => key === (step ?? key))
  const choice = interrupted === 'repeat' ? 'Make the call again' : 'Go on without the call'
  return { question: `In the run ${id}, ${named(calls) || 'a call'} may or may not have had its effect. ${choice}?` }
}

/** Marks these entries as yet to do or, with `skip`, as done with no result. */
async function reopen(run: Run, macros: Macros, keys: string[], skip: boolean, { store }: Engine): Promise<void> {
  const inputs = JSON.parse((await store.read(run.runId, '', 'whole')) ?? '{}').args
  const journal = new Journal(store, run.runId, secretInputs(macros[run.macro], inputs))
  for (const key of keys) {
    const entry = await journal.read(key)
    if (entry?.status !== 'failed' && entry?.status !== 'running') continue
    const begun = { ...entry, ms: undefined, error: undefined, final: undefined, unsure: undefined, result: undefined }
    if (skip) await journal.write({ ...begun, status: 'success', ms: 0 })
    else await journal.write({ ...begun, status: begun.n === undefined ? 'pending' : 'running' })
  }
}

export async function resumeRun({ id, interrupted, step, wait }: Request, context: Context): Promise<Reply> {
  const engine = await engineOf(context)
  const stopped = await findRun(id, engine)
  if (['running', 'success', 'partial_failure'].includes(stopped.status) || stopped.dry) {
    const state =
      stopped.status === 'running' ? 'is still running' : stopped.dry ? 'is a dry run' : 'has come to its end'
    throw new FlowjigError('conflict', `The run ${id} ${state}, so there is nothing to resume.`)
  }
  const macros = await engine.store.macros(id)
  const granted = await permit(stopped.macro, macros, context)
  const doubtful = await doubtfulCalls(stopped, engine)
  const decided = doubtful.filter(({ key }) => interrupted && key === (step ?? key))
  const open = doubtful.filter((call) => !decided.includes(call))
  if (step && decided.length === 0)
    throw new GuardError(`Give --interrupted, and one of these steps: ${named(doubtful) || 'none'}.`)
  const decide = () =>
    reopen(
      stopped,
      macros,
      decided.map(({ key }) => key),
      interrupted === 'skip',
      engine,
    )
  if (open.length > 0) {
    await decide()
    const error = `${named(open)} was interrupted, and may or may not have had its effect.`
    const keys = [...new Set([...(stopped.keys ?? []), ...open.map(({ key }) => key)])].filter((key) => key !== step)
    const waiting: Run = { ...stopped, status: 'waiting', error, keys }
    await engine.store.update(waiting)
    return replyOf(waiting)
  }
  const run: Run = {
    ...stopped,
    status: 'running',
    error: undefined,
    keys: undefined,
    endedAt: undefined,
    caller: context.caller,
    granted,
    awaited: wait,
    turn: stopped.turn + 1,
  }
  if (!(await engine.claim(run, macros)))
    throw new FlowjigError('conflict', `Someone else has just resumed the run ${id}.`)
  await decide()
  await reopen(run, macros, stopped.keys ?? [], false, engine)
  await engine.store.update(run)
  return drive(run, macros, engine, context)
}

export async function cancelRun(id: string, context: Context) {
  const engine = await engineOf(context)
  const run = await findRun(id, engine)
  if (run.status === 'running') {
    await engine.cancel(run)
    // A tool that ignores its cancellation does not hold up the answer.
    await Promise.race([engine.wait(run, context), setTimeout(5000, undefined, { ref: false })])
  } else if (run.status === 'interrupted' || run.status === 'waiting') {
    await engine.store.update({ ...run, status: 'cancelled', endedAt: Date.now() })
  }
  return viewOf(await findRun(id, engine))
}
