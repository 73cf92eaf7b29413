import type { Capability } from '../core/capability.ts'

export const gateCapability: Capability = { toolset: 'gate', operations: [] }
