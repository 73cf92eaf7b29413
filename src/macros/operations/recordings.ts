import { z } from 'zod'
import { type Context, operation } from '../../core/operation.ts'
import { clip } from '../../core/values.ts'
import { modes, toolPrefix } from '../names.ts'
import { describeIssues, issueShape, macroId, page, values } from '../shapes.ts'
import { savedShape } from './macros.ts'

const recordings = () => import('../record/recordings.ts')

const about = z.object({
  id: z.string(),
  name: z.string(),
  actor: z.string(),
  startedAt: z.string(),
  endedAt: z.string().optional().describe('Missing while it is under way, or where its client left.'),
})

const recording = about.extend({
  total: z.number(),
  calls: z.array(
    z.object({
      n: z.number(),
      tool: z.string(),
      args: values,
      result: z.unknown().optional(),
      error: z.string().optional(),
      readOnly: z.boolean(),
      ms: z.number(),
    }),
  ),
})

const dated = <T extends { startedAt: number; endedAt: number | null }>(stored: T) => ({
  ...stored,
  startedAt: new Date(stored.startedAt).toISOString(),
  endedAt: stored.endedAt === null ? undefined : new Date(stored.endedAt).toISOString(),
})

async function shown(id: string | undefined, { offset = 0, limit = 100 }, context: Context) {
  const { calls, ...rest } = (await recordings()).readRecording(id, context)
  return { ...dated(rest), total: calls.length, calls: calls.slice(offset, offset + limit) }
}

const describeCalls = ({ id, name, total, calls }: z.output<typeof recording>, withResults: boolean) =>
  [
    `Recording ${id} "${name}": ${total} calls${total > calls.length ? `, ${calls.length} shown` : ''}`,
    ...calls.map(({ n, tool, args, result, error }) => {
      const ending = error === undefined ? withResults && `→ ${clip(result, 300)}` : `failed: ${clip(error, 100)}`
      return [n, tool, clip(args, withResults ? 300 : 100), ending].filter(Boolean).join(' ')
    }),
  ].join('\n')

const start = operation({
  name: 'record_start',
  description: 'Start recording your tool calls, to make a macro of them.',
  effect: 'write',
  toolset: 'macros',
  input: z.object({ name: z.string().max(200).optional() }),
  output: z.object({ id: z.string(), name: z.string() }),
  handler: async ({ name }, context) => (await recordings()).startRecording(name || 'Recording', context),
  text: ({ id }) => `Recording ${id}. Make the calls, then record_stop.`,
})

const stop = operation({
  name: 'record_stop',
  description: 'Stop recording and list the calls.',
  effect: 'write',
  toolset: 'macros',
  input: z.object({}),
  output: recording.extend({ fault: z.string().optional().describe('Why later calls are missing.') }),
  async handler(_, context) {
    const { id, fault } = (await recordings()).stopRecording(context)
    return { ...(await shown(id, {}, context)), fault }
  },
  text: (output) => describeCalls(output, false) + (output.fault ? `\nLater calls are missing: ${output.fault}` : ''),
})

const list = operation({
  name: 'recording_list',
  description: 'List recordings, newest first.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'recording list', example: 'flowjig recording list' }],
  input: z.object(page(50)),
  output: z.object({ recordings: z.array(about.extend({ calls: z.number() })) }),
  handler: async (input, context) => ({ recordings: (await recordings()).listRecordings(input, context).map(dated) }),
  text: (output) =>
    output.recordings
      .map(({ id, name, calls, startedAt }) => `${id} "${name}" ${calls} calls ${startedAt}`)
      .join('\n') || 'No recordings. An MCP client makes one with record_start.',
})

const which = z.string().describe("A recording's id or name.")

const show = operation({
  name: 'recording_show',
  description: "Show a recording's calls with their arguments and results: by default, the last one's.",
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'recording show [id]', example: 'flowjig recording show backup_docs' }],
  input: z.object({ id: which.optional(), ...page(100) }),
  output: recording,
  handler: ({ id, ...rest }, context) => shown(id, rest, context),
  text: (output) => describeCalls(output, true),
})

const remove = operation({
  name: 'recording_delete',
  description: 'Delete a recording. Macros made from it stay.',
  effect: 'destructive',
  commands: [{ usage: 'recording delete <id>', example: 'flowjig recording delete backup_docs' }],
  input: z.object({ id: which }),
  output: z.object({ id: z.string() }),
  handler: async ({ id }, context) => (await recordings()).deleteRecording(id, context),
  text: ({ id }) => `Deleted the recording ${id}.`,
})

const wishes = z.object({
  id: macroId,
  inputs: values.optional().describe('{name: recordedValue} for each parameter.'),
  description: z.string().optional(),
  name: z.string().optional(),
  tags: z.array(z.string()).optional(),
  recording: z.string().optional().describe('Default: the last.'),
  compare: z.string().optional().describe('A second recording: what differs becomes inputs.'),
  steps: z.array(z.int()).optional().describe('Call numbers to keep.'),
  mode: z.enum(modes).optional(),
  phases: z.array(z.array(z.int())).optional().describe('Call numbers by phase.'),
  maxParallel: z.int().optional(),
})

const inferred = z.object({
  recording: z.string(),
  macro: values,
  yaml: z.string(),
  guesses: z
    .array(z.object({ step: z.string(), argument: z.string().optional(), message: z.string() }))
    .describe('What may be coincidence, or may not fit other inputs.'),
  proposals: z.array(z.object({ name: z.string(), value: z.unknown(), uses: z.number() })).describe('Likely inputs.'),
  dropped: z.array(z.number()).describe('The calls that failed.'),
  valid: z.boolean(),
  issues: z.array(issueShape),
})

const describeInferred = ({ yaml, guesses, proposals, dropped, issues }: z.output<typeof inferred>) =>
  [
    clip(yaml, 6000).trimEnd(),
    dropped.length > 0 && `Dropped failed calls: ${dropped.join(', ')}.`,
    ...guesses
      .slice(0, 12)
      .map(({ step, argument, message }) => `Guess in ${[step, argument].filter(Boolean).join('.')}: ${message}`),
    guesses.length > 12 && `… and ${guesses.length - 12} more guesses, which \`flowjig macro infer --json\` shows.`,
    proposals.length > 0 &&
      `Likely inputs: ${JSON.stringify(Object.fromEntries(proposals.map(({ name, value }) => [name, value])))}`,
    describeIssues(issues),
  ]
    .filter(Boolean)
    .join('\n')

const create = operation({
  name: 'macro_create',
  description: 'Make the tool macro__<id> from a recording. Infers data flow and loops.',
  effect: 'write',
  toolset: 'macros',
  commands: [{ usage: 'macro create <id>', example: `flowjig macro create backup --inputs '{"folder": "/srv/docs"}'` }],
  input: wishes,
  output: inferred.extend(savedShape.shape),
  handler: async (input, context) => (await import('../infer/create.ts')).createMacro(input, context),
  text: (output) =>
    `Saved version ${output.version}. Call ${toolPrefix}${output.id}, or macro_run.\n${describeInferred(output)}`,
})

const preview = operation({
  name: 'macro_infer',
  description: 'Show the macro that macro_create would make from a recording, and save nothing.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'macro infer [recording]', example: 'flowjig macro infer backup_docs' }],
  input: wishes.partial(),
  output: inferred.extend({ links: z.array(z.object({ from: z.string(), to: z.string(), declared: z.boolean() })) }),
  handler: async (input, context) => (await import('../infer/create.ts')).previewMacro(input, context),
  text: describeInferred,
})

export const recordingOperations = [start, stop, create, preview, list, show, remove]
