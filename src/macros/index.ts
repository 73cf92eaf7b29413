import type { Capability } from '../core/capability.ts'

export const macrosCapability: Capability = { toolset: 'macros', operations: [] }
