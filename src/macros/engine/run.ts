import type { Caller, Role } from '../../core/caller.ts'
import type { Context } from '../../core/operation.ts'
import type { Kind, Macro } from '../format.ts'
import type { RunStatus, stepStatuses } from '../names.ts'

export interface Run {
  runId: string
  macro: string
  version: number
  status: RunStatus
  /** A dry run calls nothing, or only the tools that read. */
  dry?: 'nothing' | 'reads'
  /** Who started it, or last resumed it. Its steps are their calls. */
  caller: Caller
  /** The macros in it that an editor has granted. */
  granted: string[]
  /** The least role that may see its steps, where one of its tools is kept from runners. */
  reader?: Role
  /** Someone waits for its outputs, so a secret among them is kept until they have it. */
  awaited: boolean
  /** Goes up with each resumption. */
  turn: number
  startedAt: number
  endedAt?: number
  error?: string
  /** The steps that ended it, which a resumption takes up again. */
  keys?: string[]
}

/** A run's macro and all that it calls, as they were when the run started. */
export type Macros = Record<string, Macro>

/** The journal's record of one step in one iteration. The key of the run itself is empty. */
export interface Entry {
  key: string
  step: string
  kind: Kind | 'iteration'
  tool?: string
  status: (typeof stepStatuses)[number]
  attempt?: number
  startedAt: number
  ms?: number
  /** A call's arguments, a macro's inputs, or what a loop goes over. */
  args?: unknown
  result?: unknown
  error?: string
  /** The branch taken, or the number of iterations. */
  n?: number
  /** Whether this call can be made again without harm. */
  idempotent?: boolean
  /** No retry follows this failure. */
  final?: boolean
  /** The call failed without an answer, so it may have had its effect. */
  unsure?: boolean
  /** In a dry run: it hangs on a call that was left out. */
  unknown?: boolean
}

/** An entry as JSON. `whole` is there only where `shown` had a secret taken out. */
export interface Row {
  key: string
  shown: string
  whole?: string
  /** Whether this key is written for the first time. */
  first: boolean
}

type Soon<T> = T | Promise<T>

export interface RunFilter {
  macro?: string
  status?: RunStatus
  limit: number
  offset: number
}

/** Where runs and their journals are kept: SQLite, or the store that workers share. */
export interface RunStore {
  create(run: Run, macros: Macros): Soon<void>
  update(run: Run): Soon<void>
  run(runId: string): Soon<Run | undefined>
  macros(runId: string): Soon<Macros>
  /** Newest first. */
  list(filter: RunFilter): Soon<Run[]>
  write(runId: string, row: Row): Soon<void>
  read(runId: string, key: string, part: 'shown' | 'whole'): Soon<string | undefined>
  /** The steps as shown, in the order that they started. */
  trace(runId: string, page: { offset: number; limit: number }): Soon<{ total: number; rows: string[] }>
  forgetSecrets(runId: string): Soon<void>
}

export interface Engine {
  store: RunStore
  /** Takes the right to go on with a run that has stopped. Of two who try at once, one gets it. */
  claim(run: Run, macros: Macros): Soon<boolean>
  /** Returns once the run is under way. */
  start(run: Run, macros: Macros, context: Context): Promise<void>
  /** Returns once the run has ended, or stopped for a person. */
  wait(run: Run, context: Context): Promise<void>
  cancel(run: Run): Promise<void>
  /** Whether anything still works on a run that is marked as running. */
  alive(run: Run): Soon<boolean>
}
