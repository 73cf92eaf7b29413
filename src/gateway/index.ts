import type { Capability } from '../core/capability.ts'
import { manageOperations } from './operations.ts'
import { upstreams } from './service.ts'
import { gatewaySettings } from './settings.ts'
import { searching, useOperations } from './use.ts'

const documents = () => import('./documents.ts')

export const gatewayCapability = {
  toolset: 'macros',
  operations: [...manageOperations, ...useOperations],
  settings: [gatewaySettings],
  source: {
    list: async (context) => (searching(context) ? [] : (await context.use(upstreams)).tools()),
    find: async (name, context) => (await context.use(upstreams)).find(name, context.signal),
  },
  documents: {
    list: async (...request) => (await documents()).list(...request),
    answer: async (...request) => (await documents()).answer(...request),
    subscribe: async (...request) => (await documents()).subscribe(...request),
  },
} satisfies Capability
