import type { Capability } from '../../core/capability.ts'
import { nodeGet, nodeSearch } from './operations.ts'
import { catalogSettings } from './settings.ts'

export const catalogCapability = {
  toolset: 'workflows',
  operations: [nodeSearch, nodeGet],
  settings: [catalogSettings],
} satisfies Capability
