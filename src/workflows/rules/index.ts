import type { Capability } from '../../core/capability.ts'

export const rulesCapability: Capability = { toolset: 'workflows', operations: [] }
