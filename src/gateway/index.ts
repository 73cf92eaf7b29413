import type { Capability } from '../core/capability.ts'

export const gatewayCapability: Capability = { toolset: 'macros', operations: [] }
