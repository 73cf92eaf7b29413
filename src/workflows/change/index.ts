import type { Capability } from '../../core/capability.ts'

export const changeCapability: Capability = { toolset: 'workflows', operations: [] }
