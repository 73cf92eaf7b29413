import type { Prompt, Resource } from '../core/capability.ts'
import type { Context } from '../core/operation.ts'

type Fields = Record<string, string>

const listOf = async (name: string, key: string, context: Context) =>
  ((await context.invoke(name, {})) as Record<string, Fields[]>)[key] ?? []

const fileOf = async (id: string | undefined, context: Context) =>
  ((await context.invoke('macro_get', { id })) as { yaml: string }).yaml

const asJson = (name: string) => async (input: Fields, context: Context) =>
  JSON.stringify(await context.invoke(name, input))

export const resources: Resource[] = [
  {
    uri: 'flowjig://macros/{id}',
    name: 'macro',
    description: "A macro's file.",
    mimeType: 'application/yaml',
    list: async (context) =>
      (await listOf('macro_list', 'macros', context)).map(({ id = '', description }) => ({
        uri: `flowjig://macros/${id}`,
        name: id,
        description,
      })),
    read: ({ id }, context) => fileOf(id, context),
  },
  {
    uri: 'flowjig://recordings/{id}',
    name: 'recording',
    description: "A recording's calls, with their arguments and results.",
    mimeType: 'application/json',
    list: async (context) =>
      (await listOf('recording_list', 'recordings', context)).map(({ id, name = '' }) => ({
        uri: `flowjig://recordings/${id}`,
        name,
      })),
    read: asJson('recording_show'),
  },
  {
    uri: 'flowjig://runs/{id}',
    name: 'run',
    description: "A macro run's trace.",
    mimeType: 'application/json',
    // A Temporal server that is down must not take the other resources with it.
    list: async (context) =>
      (await listOf('run_list', 'runs', context).catch(() => [])).map(({ runId, macro, status }) => ({
        uri: `flowjig://runs/${runId}`,
        name: `${macro} (${status})`,
      })),
    read: asJson('run_trace'),
  },
]

const guidance = () => import('./guidance.ts')
const macroArgument = { name: 'id', description: "The macro's id.", required: true }

export const prompts: Prompt[] = [
  {
    name: 'create_macro',
    description: 'Record a task once and make a macro of it.',
    arguments: [{ name: 'task', description: 'What the macro should do.' }],
    text: async ({ task }) => (await guidance()).creating(task),
  },
  {
    name: 'debug_macro',
    description: 'Find why a macro fails, from its file, its faults and its last bad run.',
    arguments: [macroArgument],
    text: async ({ id = '' }, context) => (await guidance()).debugging(id, await fileOf(id, context), context),
  },
  {
    name: 'optimize_macro',
    description: 'Make a macro faster and cheaper, from its file and the timings of its last run.',
    arguments: [macroArgument],
    text: async ({ id = '' }, context) => (await guidance()).optimizing(id, await fileOf(id, context), context),
  },
  {
    name: 'macro_best_practices',
    description: 'The macro format, and how to write macros that hold up.',
    text: async () => (await guidance()).practices,
  },
]
