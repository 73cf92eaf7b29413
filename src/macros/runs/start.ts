import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { FlowjigError } from '../../core/errors.ts'
import type { Context } from '../../core/operation.ts'
import { mayCall } from '../../core/permission.ts'
import { packageFolder } from '../../platform/package.ts'
import { checkMacro } from '../check/check.ts'
import { toolsIn } from '../check/tools.ts'
import { stepCaller } from '../engine/call.ts'
import { auditRun } from '../engine/events.ts'
import { Journal, secretInputs } from '../engine/journal.ts'
import { readInputs } from '../engine/opening.ts'
import type { Engine, Entry, Macros, Run } from '../engine/run.ts'
import { macroFiles } from '../files.ts'
import { allSteps, type Macro } from '../format.ts'
import { grantedAmong } from '../grants.ts'
import { newId } from '../names.ts'
import type { Reading } from '../read.ts'
import { checkReader, readerOf, strictest } from '../readers.ts'
import { recorders } from '../record/recorders.ts'
import type { Reply } from '../reply.ts'
import { isDistributed } from '../settings.ts'
import { describeIssues, isError } from '../shapes.ts'
import { engineOf, findRun, stepsOf } from './lookup.ts'

/** The first tool in a macro that this caller may not use, and that no grant covers. */
export async function forbiddenTool(
  id: string,
  macros: Macros,
  granted: string[],
  context: Context,
  seen = new Set<string>(),
): Promise<string | undefined> {
  if (seen.has(id) || context.caller.role === 'admin') return undefined
  seen.add(id)
  const isGranted = granted.includes(id)
  for (const { tool, macro } of allSteps(macros[id]?.steps ?? [])) {
    const inner = macro && (await forbiddenTool(macro, macros, isGranted ? [macro] : granted, context, seen))
    const operation = tool && (await context.find(tool).catch(() => undefined))
    if (inner || (operation && !mayCall(stepCaller(context.caller, id, isGranted), operation))) return inner || tool
  }
}

/** The grants that hold for this run. It is refused before its first call where a later one would be. */
export async function permit(id: string, macros: Macros, context: Context): Promise<string[]> {
  const granted = grantedAmong(macros, context)
  const tool = await forbiddenTool(id, macros, granted, context)
  if (!tool) return granted
  const advice = `An editor can allow it with \`flowjig macro grant ${id}\`.`
  throw new FlowjigError('denied', `The macro ${id} calls ${tool}, which a ${context.caller.role} may not. ${advice}`)
}

export function replyOf({ runId, status, error }: Run, outputs: unknown = {}): Reply {
  const resume = `flowjig run resume ${runId}`
  const advice =
    status === 'waiting' && `Check, then run \`${resume} --interrupted repeat\`, or \`--interrupted skip\`.`
  return {
    runId,
    status,
    outputs: outputs as Reply['outputs'],
    error: [error, advice].filter(Boolean).join(' ') || undefined,
  }
}

/** Sets a run going, and waits for its outputs if the caller does. */
export async function drive(run: Run, macros: Macros, engine: Engine, context: Context): Promise<Reply> {
  auditRun(run, context)
  await engine.start(run, macros, context)
  if (!run.awaited) return replyOf(run)
  context.progress(`Run ${run.runId}`)
  const cancel = () => void engine.cancel(run).catch(() => {})
  if (context.signal?.aborted) cancel()
  context.signal?.addEventListener('abort', cancel)
  await engine.wait(run, context).finally(() => context.signal?.removeEventListener('abort', cancel))
  const ended = await findRun(run.runId, engine)
  const root: Entry = JSON.parse((await engine.store.read(run.runId, '', 'whole')) ?? '{}')
  // Nothing will read its results again. A run that can be resumed still needs them as they are.
  if (root.result !== undefined || run.dry) await engine.store.forgetSecrets(run.runId)
  const steps = run.dry && (await stepsOf(ended, engine, { offset: 0, limit: 200 })).steps
  return { ...replyOf(ended, root.result), steps }
}

/** A command's process ends with the command, so another one takes the run over. */
async function detach(run: Run, engine: Engine): Promise<Reply> {
  const command = [join(packageFolder, 'dist', 'cli.js'), 'run', 'resume', run.runId]
  const child = spawn(process.execPath, command, { detached: true, stdio: 'ignore', windowsHide: true })
  while (child.exitCode === null && (await engine.store.run(run.runId))?.turn === 0) await setTimeout(20)
  child.unref()
  return replyOf(await findRun(run.runId, engine))
}

export interface Request {
  id: string
  input?: Record<string, unknown>
  dry?: Run['dry']
  wait: boolean
  /** In place of the saved macro. */
  unsaved?: Reading
}

export async function startRun({ id, input = {}, dry, wait, unsaved }: Request, context: Context): Promise<Reply> {
  const reading = unsaved ?? context.use(macroFiles).get(id)
  context.conceal(secretInputs(reading.macro, input))
  const { issues, macros } = await checkMacro(id, reading, context)
  const errors = issues.filter(isError)
  if (errors.length > 0) throw new FlowjigError('invalid', `The macro ${id} cannot run:\n${describeIssues(errors)}`)
  const macro = macros[id] as Macro
  const args = readInputs(id, macro, input)
  const tools = await toolsIn(Object.values(macros), context)
  const detached = !wait && !dry && context.caller.name === 'cli' && !context.caller.remote && !isDistributed(context)
  const run: Run = {
    runId: newId(),
    macro: id,
    version: macro.version ?? 1,
    status: detached ? 'interrupted' : 'running',
    dry,
    caller: context.caller,
    granted: await permit(id, macros, context),
    reader: strictest([...tools.values()].map((tool) => (typeof tool === 'string' ? undefined : readerOf(tool)))),
    awaited: wait,
    turn: 0,
    startedAt: Date.now(),
  }
  // Such a run answers with its steps.
  if (dry === 'reads') checkReader(`A try of ${id}`, run.reader, context)
  const recorder = context.use(recorders).get(context.caller.session)
  if (recorder) recorder.reader = strictest([recorder.reader, run.reader])
  const engine = await engineOf(context)
  await engine.store.create(run, macros)
  const root: Entry = { key: '', step: id, kind: 'macro', status: 'running', startedAt: run.startedAt, args }
  await new Journal(engine.store, run.runId, secretInputs(macro, args)).write(root)
  return detached ? detach(run, engine) : drive(run, macros, engine, context)
}
