import type { Capability } from '../../core/capability.ts'
import { catalogSettings } from './settings.ts'

export const catalogCapability: Capability = { toolset: 'workflows', operations: [], settings: [catalogSettings] }
