import type { Capability } from '../../core/capability.ts'

export const catalogCapability: Capability = { toolset: 'workflows', operations: [] }
