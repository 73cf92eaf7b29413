import type { Capability } from '../../core/capability.ts'

export const libraryCapability = { toolset: 'workflows', operations: [] } satisfies Capability
