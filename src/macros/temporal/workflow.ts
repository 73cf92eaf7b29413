/** Runs in Temporal's sandbox, and is built as a file of its own. */
import {
  ActivityCancellationType,
  CancellationScope,
  condition,
  continueAsNew,
  defineSignal,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow'
import { interpret, type Outcome, type Port, type Reply, type State, type Task } from '../engine/interpreter.ts'
import type { Plan } from '../engine/plan.ts'

/** Names a run in the shared store, where its arguments and results stay. */
export interface RunHandle {
  workspace: string
  runId: string
  turn: number
}

export interface Activities {
  /** Finds the tools that the workers lack, before the first call. */
  check(run: RunHandle): Promise<Outcome>
  perform(run: RunHandle, task: Task): Promise<Reply>
  finish(run: RunHandle, outcome: Outcome): Promise<void>
}

export interface Start {
  run: RunHandle
  macro: string
  plan: Plan
  silenceMs: number
  /** From the workflow before this one. */
  state?: State
}

/** Far below Temporal's limit of 51,200 events, so that a worker that takes over has little to replay. */
const maxHistory = 1000

/** Only for a lost worker or store. A step's own failure is a reply, which the interpreter deals with. */
const retry = { initialInterval: 100, maximumInterval: 10_000 }

export async function macroRun(start: Start): Promise<void> {
  const { run, macro, plan, state = [] } = start
  const { perform } = proxyActivities<Activities>({
    startToCloseTimeout: '30 days',
    heartbeatTimeout: start.silenceMs,
    retry,
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  })
  // These two call no tool, so they need not go through the server.
  const { check, finish } = proxyLocalActivities<Activities>({ startToCloseTimeout: '5 minutes', retry })
  const scope = CancellationScope.current()
  const unlessCancelled = (error: unknown): Outcome => {
    if (isCancellation(error)) return { status: 'stopped' }
    throw error
  }

  // A resumption starts its workflow to claim the run, and lets it go once the journal is ready.
  let released = run.turn === 0 || start.state !== undefined
  setHandler(defineSignal('go'), () => {
    released = true
  })
  if (!released && !(await CancellationScope.nonCancellable(() => condition(() => released, '5 minutes')))) return

  const isLong = () => workflowInfo().historyLength > maxHistory || workflowInfo().continueAsNewSuggested
  const port: Port = {
    perform: (task) => perform(run, task).catch(unlessCancelled),
    sleep: async (ms) => void (await sleep(ms).catch(unlessCancelled)),
    stopping: () => scope.consideredCancelled || isLong(),
  }
  const checked: Outcome = start.state ? { status: 'success' } : await check(run).catch(unlessCancelled)
  const outcome = checked.status === 'success' ? await interpret(plan, macro, state, port) : checked
  if (outcome.status === 'stopped' && !scope.consideredCancelled)
    return continueAsNew<typeof macroRun>({ ...start, state })
  await CancellationScope.nonCancellable(() => finish(run, outcome))
}
