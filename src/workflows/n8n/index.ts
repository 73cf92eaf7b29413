import type { Capability } from '../../core/capability.ts'

export const n8nCapability: Capability = { toolset: 'workflows', operations: [] }
