import type { Capability } from '../core/capability.ts'

export const skillsCapability: Capability = { toolset: 'skills', operations: [] }
