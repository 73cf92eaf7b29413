import type { Capability } from '../../core/capability.ts'

export const joinsCapability: Capability = { toolset: 'macros', operations: [] }
