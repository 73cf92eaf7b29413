import type { Capability } from '../../core/capability.ts'

export const adminCapability: Capability = { toolset: 'admin', operations: [] }
