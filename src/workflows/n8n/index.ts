import type { Capability } from '../../core/capability.ts'
import { localOperations } from './local/operations.ts'
import { n8nSettings } from './settings.ts'

export const n8nCapability: Capability = {
  toolset: 'workflows',
  operations: [...localOperations],
  settings: [n8nSettings],
}
