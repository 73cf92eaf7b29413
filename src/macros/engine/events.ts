import type { Scope } from '../../core/services.ts'
import { audit } from '../../platform/audit.ts'
import type { Run } from './run.ts'

/** Enters a run's start or end in the audit trail. The call that started it may have returned long before its end. */
export function auditRun({ runId, macro, status, caller, startedAt, endedAt, error }: Run, scope: Scope): void {
  scope.use(audit).record({
    kind: 'run',
    severity: status === 'running' || status === 'success' ? 'info' : 'warning',
    actor: caller.name,
    name: macro,
    outcome: status === 'running' ? 'started' : status,
    ms: endedAt && endedAt - startedAt,
    message: error ? `${runId}: ${error}` : runId,
  })
}
