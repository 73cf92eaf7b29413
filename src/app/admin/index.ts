import type { Capability } from '../../core/capability.ts'
import { audit, auditSettings } from '../../platform/audit.ts'
import { auditOperations } from './audit.ts'
import { exportData } from './export.ts'
import { metrics } from './metrics.ts'
import { serveSettings } from './serve-settings.ts'
import { tokenOperations } from './tokens.ts'

export const adminCapability = {
  toolset: 'admin',
  operations: [...tokenOperations, ...auditOperations, metrics, exportData],
  settings: [auditSettings, serveSettings],
  observe: (call, scope) => scope.use(audit).recordCall(call),
} satisfies Capability
