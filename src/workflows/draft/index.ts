import type { Capability } from '../../core/capability.ts'

export const draftCapability: Capability = { toolset: 'workflows', operations: [] }
