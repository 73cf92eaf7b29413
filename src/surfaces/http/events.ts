import { once } from 'node:events'
import type { Caller } from '../../core/caller.ts'
import { changes } from '../../core/changes.ts'
import type { Runtime } from '../../core/runtime.ts'
import type { AuditEvent } from '../../platform/audit.ts'
import { watchEvents } from '../../platform/audit-trail.ts'
import type { Send } from './api.ts'

/** It holds no more than `metrics` tells any role. A listener reads again through the operations. */
export interface Activity {
  /** The operations and tools whose calls have ended. */
  names: string[]
  /** Whether anything may be different now. */
  changed: boolean
}

/** Tells what happens in the caller's workspace, in any Flowjig process, until the signal aborts. */
export async function pushEvents(runtime: Runtime, caller: Caller, send: Send, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return
  const scope = runtime.scope(caller.workspace)
  const tell = (activity: Activity) => void send('activity', activity)
  const isChange = ({ kind, name }: AuditEvent) => kind !== 'access' && runtime.operations.get(name)?.effect !== 'read'
  const onEvents = (events: AuditEvent[]) => {
    const calls = events.filter(({ kind }) => kind === 'operation' || kind === 'tool')
    tell({ names: [...new Set(calls.map(({ name }) => name))], changed: events.some(isChange) })
  }
  const onList = () => tell({ names: [], changed: true })

  watchEvents(scope, onEvents, signal)
  scope.use(changes).on('list', onList)
  void send('ready', {})
  await once(signal, 'abort')
  scope.use(changes).off('list', onList)
}
