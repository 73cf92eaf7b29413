import type { Capability } from '../../core/capability.ts'
import { demoOperation } from './operations/demo.ts'
import { deployOperation } from './operations/deploy.ts'
import { executionOperations } from './operations/executions.ts'
import { localOperations } from './operations/local.ts'
import { tagOperations } from './operations/tags.ts'
import { workflowOperations } from './operations/workflows.ts'
import { n8nSettings } from './settings.ts'

export const n8nCapability = {
  toolset: 'workflows',
  operations: [
    deployOperation,
    ...workflowOperations,
    ...executionOperations,
    ...tagOperations,
    ...localOperations,
    demoOperation,
  ],
  settings: [n8nSettings],
} satisfies Capability
