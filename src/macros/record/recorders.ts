import type { Role } from '../../core/caller.ts'
import type { CallRecord } from '../../core/capability.ts'
import { service } from '../../core/services.ts'

interface Recorder {
  id: string
  add(call: CallRecord): void
  fault(): string | undefined
  /** The least role that may see what the macros that ran meanwhile gave. Their own steps are not recorded. */
  reader?: Role
}

/** The recordings under way, by the connection whose calls each takes. */
export const recorders = service(() => new Map<string, Recorder>())
