import type { Capability } from '../../core/capability.ts'

export const libraryCapability: Capability = { toolset: 'workflows', operations: [] }
