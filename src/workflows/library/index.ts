import type { Capability } from '../../core/capability.ts'
import { libraryOperations } from './operations.ts'
import { librarySettings } from './settings.ts'

const followed = new Set(['workflow_validate', 'workflow_check', 'workflow_trial', 'workflow_deploy'])

export const libraryCapability = {
  toolset: 'workflows',
  operations: libraryOperations,
  settings: [librarySettings],
  observe(call, scope) {
    if (!followed.has(call.operation.name)) return undefined
    const { library, telemetry } = scope.use(librarySettings)
    return library || telemetry ? import('./follow.ts').then(({ follow }) => follow(scope, call)) : undefined
  },
} satisfies Capability
