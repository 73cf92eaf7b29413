import type { Capability } from '../../core/capability.ts'

export const generateCapability: Capability = { toolset: 'workflows', operations: [] }
