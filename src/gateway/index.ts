import type { Capability } from '../core/capability.ts'

export const gatewayCapability: Capability = {
  toolset: 'macros',
  operations: [],
  source: {
    list: async (context) => (await import('./tools.ts')).listTools(context),
    find: async (name, context) =>
      (await (await import('./tools.ts')).listTools(context)).find((tool) => tool.name === name),
  },
}
