import type { Capability } from '../core/capability.ts'
import { prompts, resources } from './documents.ts'
import { macroFolders, macroWatcher, namesIn } from './folder.ts'
import { toolPrefix } from './names.ts'
import { macroOperations } from './operations/macros.ts'
import { recordingOperations } from './operations/recordings.ts'
import { runOperations } from './operations/runs.ts'
import { recorders } from './record/recorders.ts'
import { macroSettings, temporalSettings } from './settings.ts'

export const macrosCapability = {
  toolset: 'macros',
  operations: [...recordingOperations, ...macroOperations, ...runOperations],
  settings: [macroSettings, temporalSettings],
  resources,
  prompts,
  instructions: 'To make a chain of tool calls one tool: record_start, make the calls, record_stop, macro_create.',
  source: {
    async list(context) {
      context.use(macroWatcher)
      return macroFolders(context).flatMap(namesIn).length > 0 ? (await import('./tools.ts')).listTools(context) : []
    },
    find: async (name, context) =>
      name.startsWith(toolPrefix)
        ? (await import('./tools.ts')).findTool(name.slice(toolPrefix.length), context)
        : undefined,
  },
  observe(call, scope) {
    if (!call.nested) scope.use(recorders).get(call.caller.session)?.add(call)
  },
} satisfies Capability
