import type { Capability } from '../../core/capability.ts'

export const trialCapability: Capability = { toolset: 'workflows', operations: [] }
