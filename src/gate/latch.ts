import { join } from 'node:path'

const { existsSync, readFileSync } = process.getBuiltinModule('node:fs')

/**
 * All that the hook must know before an edit. The store rewrites it with each change, because opening the
 * database would cost the hook more than everything else that it does.
 */
export interface Latch {
  version: number
  /** Each paused project, and when its pause ends. */
  pauses: Record<string, number>
  /** The open tasks that have a plan, latest first. */
  tasks: LatchedTask[]
}

export interface LatchedTask {
  id: string
  project: string
  waitsFor?: 'approval' | 'memories'
  /** The host sessions that work on it. */
  sessions: string[]
  /** No session has taken it up yet. */
  free: boolean
  /** The gate's own files that its plan names. */
  names: string[]
}

export const latchVersion = 1

export const latchPath = (home: string): string => join(home, 'gate-latch.json')

export function readLatch(home: string): Latch {
  const path = latchPath(home)
  if (!existsSync(path)) return { version: latchVersion, pauses: {}, tasks: [] }
  let latch: Latch
  try {
    latch = JSON.parse(readFileSync(path, 'utf8'))
  } catch (cause) {
    throw new Error(`${path} cannot be read. The next gate_start writes it anew.`, { cause })
  }
  if (latch.version > latchVersion) throw new Error(`${path} was written by a newer Flowjig. Upgrade Flowjig.`)
  return latch
}

export const isPaused = ({ pauses }: Latch, project: string): boolean => (pauses[project] ?? 0) > Date.now()

/** A host that reports no MCP calls cannot say whose task is whose, so its session takes the one that is free. */
export const taskOf = ({ tasks }: Latch, session: string, project: string): LatchedTask | undefined =>
  tasks.find(({ sessions }) => sessions.includes(session)) ??
  tasks.find((task) => task.free && task.project === project)
