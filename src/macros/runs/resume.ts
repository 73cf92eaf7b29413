import { setTimeout } from 'node:timers/promises'
import { FlowjigError } from '../../core/errors.ts'
import type { Approval, Context } from '../../core/operation.ts'
import { journalFor } from '../engine/performer.ts'
import type { Engine, Entry, Macros, Run } from '../engine/run.ts'
import type { Reply } from '../reply.ts'
import { clip } from '../shapes.ts'
import { engineOf, findRun, viewOf } from './lookup.ts'
import { drive, permit, replyOf } from './start.ts'

interface Request {
  id: string
  interrupted?: 'repeat' | 'skip'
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

export async function resumeApproval({ id, interrupted }: Request, context: Context): Promise<Approval | undefined> {
  if (!interrupted) return undefined
  const engine = await engineOf(context)
  const calls = await doubtfulCalls(await findRun(id, engine), engine)
  const choice = interrupted === 'repeat' ? 'Make the call again' : 'Go on without the call'
  return { question: `In the run ${id}, ${named(calls) || 'a call'} may or may not have had its effect. ${choice}?` }
}

/** Clears the failures that ended the run, and enters the person's choice for the doubtful calls. */
async function reopen(run: Run, macros: Macros, doubtful: Entry[], skip: boolean, { store }: Engine): Promise<void> {
  const inputs = JSON.parse((await store.read(run.runId, '', 'whole')) ?? '{}').args
  const journal = journalFor(store, run, macros, inputs)
  const chosen = doubtful.map(({ key }) => key)
  for (const key of new Set([...(run.keys ?? []), ...chosen])) {
    const entry = await journal.read(key)
    if (!entry || (entry.status !== 'failed' && !chosen.includes(key))) continue
    const begun = { ...entry, ms: undefined, error: undefined, final: undefined, unsure: undefined, result: undefined }
    if (skip && chosen.includes(key))
      await journal.write({ ...begun, status: 'success', ms: 0, result: { content: [] } })
    else await journal.write({ ...begun, status: begun.n === undefined ? 'pending' : 'running' })
  }
}

export async function resumeRun({ id, interrupted, wait }: Request, context: Context): Promise<Reply> {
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
  if (doubtful.length > 0 && !interrupted) {
    const error = `${named(doubtful)} was interrupted, and may or may not have had its effect.`
    const keys = [...new Set([...(stopped.keys ?? []), ...doubtful.map(({ key }) => key)])]
    const waiting: Run = { ...stopped, status: 'waiting', error, keys }
    await engine.store.update(waiting)
    return replyOf(waiting)
  }
  const run: Run = {
    ...stopped,
    status: 'running',
    error: undefined,
    endedAt: undefined,
    caller: context.caller,
    granted,
    awaited: wait,
    turn: stopped.turn + 1,
  }
  if (!(await engine.claim(run, macros)))
    throw new FlowjigError('conflict', `Someone else has just resumed the run ${id}.`)
  await engine.store.update(run)
  await reopen(run, macros, doubtful, interrupted === 'skip', engine)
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
