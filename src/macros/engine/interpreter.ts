/**
 * Decides what runs when, for the embedded engine and inside a Temporal workflow alike. So it imports nothing at run
 * time, reads no clock and sees no argument or result: it names steps by their place, and a port does the rest.
 */
import type { Block, Plan, PlannedStep } from './plan.ts'

/** Which run of a macro, and which iteration of each enclosing loop. */
export interface Place {
  macro: string
  /** The key of the step that called this macro. Empty for the run's own. */
  caller: string
  /** The macros that led to this one, from the run's own. */
  via: string[]
  loops: [step: string, index: number][]
}

export type Outcome =
  | { status: 'success' | 'partial_failure' | 'skipped' | 'stopped' }
  /** `keys` lead from the step that failed out to the run. A `final` failure is not worth retrying. */
  | { status: 'failed' | 'waiting'; error: string; keys: string[]; final?: boolean }

/** `n` is the branch to take, the number of iterations, or whether a condition holds. */
export type Reply = Outcome | { status: 'running'; n: number }

export type Task = { place: Place; step: string } & (
  | { do: 'run'; attempt: number }
  | { do: 'open' | 'test' | 'collect' | 'skip' }
  | { do: 'close'; outcome: Outcome; n: number }
)

export interface Port {
  /** Gives the journalled reply where this task was done before. */
  perform(task: Task): Promise<Reply>
  sleep(ms: number): Promise<void>
  /** Once this holds no step starts, and the run ends as `stopped` with a state to go on from. */
  stopping(): boolean
}

/** A block's progress, by each step's position. It is plain JSON, and holds only iterations that have not ended. */
export type State = (Progress | null)[]

interface Progress {
  outcome?: Outcome
  attempt?: number
  n?: number
  next?: number
  partial?: boolean
  blocks?: Record<number, State>
}

type Gate = <T>(work: () => Promise<T>) => Promise<T>

interface Scope {
  plan: Plan
  port: Port
  place: Place
  gate: Gate
  halted(): boolean
}

/** In a dry run, a choice that hangs on a result that is not there shows every branch. */
export const everyBranch = -1

const success: Outcome = { status: 'success' }
const partial: Outcome = { status: 'partial_failure' }
const stopped: Outcome = { status: 'stopped' }
const gravity = ['skipped', 'success', 'partial_failure', 'stopped', 'waiting', 'failed']

function worse(a: Outcome, b: Outcome): Outcome {
  if ('keys' in a && 'keys' in b && a.status === b.status) return { ...a, keys: [...a.keys, ...b.keys] }
  return gravity.indexOf(b.status) > gravity.indexOf(a.status) ? b : a
}

const halts = ({ status }: Outcome) => status === 'failed' || unfinished(status)
const unfinished = (status: string) => status === 'stopped' || status === 'waiting'

function gateOf(limit: number, outer: Gate = (work) => work()): Gate {
  const queue: (() => void)[] = []
  let active = 0
  return async (work) => {
    if (active < limit) active++
    else await new Promise<void>((enter) => queue.push(enter))
    try {
      return await outer(work)
    } finally {
      const next = queue.shift()
      if (next) next()
      else active--
    }
  }
}

const start = (task: Task, { gate, halted, port }: Scope): Promise<Reply> =>
  gate(async () => (halted() ? stopped : port.perform(task)))

async function runCall({ id, retry }: PlannedStep, progress: Progress, scope: Scope): Promise<Outcome> {
  for (;;) {
    const attempt = progress.attempt ?? 0
    const outcome = (await start({ do: 'run', place: scope.place, step: id, attempt }, scope)) as Outcome
    if (outcome.status !== 'failed' || outcome.final || !retry || attempt >= retry.times) return outcome
    progress.attempt = attempt + 1
    await scope.port.sleep(Math.min(retry.ms * retry.factor ** attempt, Math.max(retry.ms, 300_000)))
  }
}

async function runIteration(step: PlannedStep, state: State, index: number, outer: Scope): Promise<Outcome> {
  const place: Place = { ...outer.place, loops: [...outer.place.loops, [step.id, index]] }
  const scope = { ...outer, place }
  if (step.kind === 'while' && state.length === 0) {
    const reply = await start({ do: 'test', place, step: step.id }, scope)
    if (reply.status !== 'running') return reply
    if (reply.n === 0) return { status: 'skipped' }
  }
  const outcome = await runBlock(step.blocks[0] ?? [], state, scope)
  if (halts(outcome) || !step.collects) return outcome
  return worse(outcome, (await start({ do: 'collect', place, step: step.id }, scope)) as Outcome)
}

async function runLoop(step: PlannedStep, progress: Progress, outer: Scope): Promise<Outcome> {
  let outcome = progress.partial ? partial : success
  const scope = { ...outer, halted: () => halts(outcome) || outer.halted() }
  progress.blocks ??= {}
  const open = progress.blocks
  const resumed = Object.keys(open).map(Number)
  const take = () => {
    const index = progress.next ?? 0
    if (resumed.length > 0 || index >= (progress.n ?? 0)) return resumed.shift()
    progress.next = index + 1
    return index
  }
  const lane = async () => {
    while (!halts(outcome)) {
      const index = take()
      if (index === undefined) return
      open[index] ??= []
      const ended = await runIteration(step, open[index], index, scope)
      if (ended.status === 'skipped') progress.n = index
      if (ended.status === 'partial_failure') progress.partial = true
      if (!unfinished(ended.status)) delete open[index]
      outcome = worse(outcome, ended)
    }
  }
  await Promise.all(Array.from({ length: step.lanes }, lane))
  return outcome
}

async function runInside(step: PlannedStep, progress: Progress, scope: Scope): Promise<Outcome> {
  if (step.kind === 'loop' || step.kind === 'while') return runLoop(step, progress, scope)
  const inner = step.macro === undefined ? scope : enter(step.macro, keyOf(scope.place, step.id), scope)
  const blocks = step.macro === undefined ? step.blocks : [scope.plan[step.macro]?.steps ?? []]
  let outcome = success
  progress.blocks ??= {}
  for (const [index, block] of blocks.entries()) {
    if (halts(outcome) || (index !== progress.n && progress.n !== everyBranch)) continue
    progress.blocks[index] ??= []
    outcome = worse(outcome, await runBlock(block, progress.blocks[index], inner))
  }
  return outcome
}

async function runStep(step: PlannedStep, progress: Progress, scope: Scope): Promise<Outcome> {
  if (step.kind === 'call') return runCall(step, progress, scope)
  const task = { place: scope.place, step: step.id }
  if (progress.n === undefined) {
    const reply = await start({ ...task, do: 'open' }, scope)
    if (reply.status !== 'running') return reply
    progress.n = reply.n
  }
  const outcome = await runInside(step, progress, scope)
  if (unfinished(outcome.status)) return outcome
  return (await scope.port.perform({ ...task, do: 'close', outcome, n: progress.n })) as Outcome
}

async function runBlock(block: Block, state: State, outer: Scope): Promise<Outcome> {
  let outcome = success
  const scope = { ...outer, halted: () => halts(outcome) || outer.halted() }
  const running = new Map<number, Promise<void>>()
  const blocking = new Set<number>()

  const run = async (step: PlannedStep) => {
    if (step.needs.length > 0) await Promise.all(step.needs.map((need) => running.get(need)))
    if (halts(outcome)) return
    const progress = state[step.at] ?? {}
    state[step.at] = progress
    const ended =
      progress.outcome ??
      (step.needs.some((need) => blocking.has(need))
        ? ((await start({ do: 'skip', place: scope.place, step: step.id }, scope)) as Outcome)
        : await runStep(step, progress, scope))
    if (!unfinished(ended.status)) state[step.at] = { outcome: ended }
    const tolerated = ended.status === 'failed' && step.onError !== 'fail_fast'
    if (ended.status === 'skipped' || (tolerated && step.onError === 'skip_dependents')) blocking.add(step.at)
    outcome = worse(outcome, tolerated ? partial : ended)
  }

  for (const phase of block) {
    if (halts(outcome)) break
    await Promise.all(phase.map((step) => running.set(step.at, run(step)).get(step.at)))
  }
  return outcome
}

export const placeIn = (macro: string, caller = '', outer?: Place): Place => ({
  macro,
  caller,
  via: outer ? [...outer.via, outer.macro] : [],
  loops: [],
})

const enter = (macro: string, caller: string, outer: Omit<Scope, 'place' | 'gate'> & Partial<Scope>): Scope => ({
  ...outer,
  place: placeIn(macro, caller, outer.place),
  gate: gateOf(outer.plan[macro]?.maxParallel ?? 1, outer.gate),
})

/** The handle of a step's result, such as `each[3]/read`. With no step, that of the iteration itself. */
export const keyOf = ({ caller, loops }: Place, step?: string): string =>
  [caller, ...loops.map(([loop, index]) => `${loop}[${index}]`), step].filter(Boolean).join('/')

/** Runs a macro on from `state`, which it keeps up to date. */
export const interpret = (plan: Plan, macro: string, state: State, port: Port): Promise<Outcome> =>
  runBlock(plan[macro]?.steps ?? [], state, enter(macro, '', { plan, port, halted: () => port.stopping() }))
