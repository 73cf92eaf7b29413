import { z } from 'zod'
import { operation } from '../../core/operation.ts'
import { runStatuses } from '../names.ts'
import { contentOf, describeStep, replyShape, stepShape, wentWrong } from '../reply.ts'
import { isFilePath, macroId, macroSource, page, runShape, values } from '../shapes.ts'

const runId = z.string().describe('The runId.')

const describeRun = ({ runId, macro, status, dryRun, startedAt, ms, error }: z.output<typeof runShape>) =>
  [runId, macro, status, dryRun && '(dry)', startedAt, ms !== undefined && `${ms} ms`, error].filter(Boolean).join(' ')

const answersAsRun = {
  output: replyShape,
  text: (reply: z.output<typeof replyShape>) => contentOf(reply).text,
  content: (reply: z.output<typeof replyShape>) => contentOf(reply).media,
  failed: wentWrong,
  isError: wentWrong,
}

const wait = z.boolean().default(true).describe('If not, poll run_status.')

const run = operation({
  name: 'macro_run',
  description: 'Run a macro and return its outputs.',
  effect: 'destructive',
  role: 'runner',
  toolset: 'macros',
  commands: [{ usage: 'macro run <id>', example: `flowjig macro run backup --input '{"folder": "/srv/notes"}'` }],
  input: z.object({
    id: macroId,
    input: values.optional(),
    dryRun: z.boolean().optional().describe('Only show the calls.'),
    wait,
  }),
  handler: async ({ dryRun, ...input }, context) =>
    (await import('../runs/start.ts')).startRun({ ...input, dry: dryRun ? 'nothing' : undefined }, context),
  ...answersAsRun,
})

const rehearse = operation({
  name: 'macro_try',
  description: 'Dry-run a macro, saved or not, on real data: tools that only read are called, and the rest are shown.',
  effect: 'read',
  role: 'runner',
  toolset: 'admin',
  commands: [{ usage: 'macro try <id>', example: `flowjig macro try backup --input '{"folder": "/srv/notes"}'` }],
  input: z.object({
    id: macroId,
    macro: macroSource.optional(),
    input: values.optional().describe("The macro's inputs."),
    reads: z.boolean().default(true).describe('Whether to call the tools that only read.'),
    wait,
  }),
  local: ({ macro }) => isFilePath(macro),
  async handler({ macro, reads, ...input }, context) {
    const unsaved = macro === undefined ? undefined : (await import('../library.ts')).readSource(macro)
    return (await import('../runs/start.ts')).startRun({ ...input, unsaved, dry: reads ? 'reads' : 'nothing' }, context)
  },
  ...answersAsRun,
})

const status = operation({
  name: 'run_status',
  description: "A macro run's status, progress and outputs.",
  effect: 'read',
  toolset: 'macros',
  commands: [{ usage: 'run status <id>', example: 'flowjig run status mxk2v1qa3f09c1' }],
  input: z.object({ id: runId }),
  output: runShape.extend({
    steps: z.number().describe('How many steps have started.'),
    latest: z.string().optional().describe('The step that started last.'),
    outputs: values.optional().describe('With any secret taken out.'),
  }),
  handler: async ({ id }, context) => (await import('../runs/lookup.ts')).runStatus(id, context),
  text: ({ runId, status, error, outputs, steps, latest }) =>
    outputs ? contentOf({ runId, status, outputs }).text : JSON.stringify({ runId, status, steps, latest, error }),
  content: ({ runId, status, outputs = {} }) => contentOf({ runId, status, outputs }).media,
})

const cancel = operation({
  name: 'run_cancel',
  description: 'Cancel a macro run.',
  effect: 'write',
  role: 'runner',
  toolset: 'macros',
  commands: [{ usage: 'run cancel <id>', example: 'flowjig run cancel mxk2v1qa3f09c1' }],
  input: z.object({ id: runId }),
  output: runShape,
  handler: async ({ id }, context) => (await import('../runs/resume.ts')).cancelRun(id, context),
  text: describeRun,
})

const resume = operation({
  name: 'run_resume',
  description: 'Go on with a run that was interrupted, cancelled or failed. No finished step is repeated.',
  effect: 'destructive',
  role: 'runner',
  toolset: 'admin',
  commands: [{ usage: 'run resume <id>', example: 'flowjig run resume mxk2v1qa3f09c1 --interrupted skip' }],
  input: z.object({
    id: runId,
    interrupted: z
      .enum(['repeat', 'skip'])
      .optional()
      .describe('What to do with a call that may have had its effect and is not idempotent. Only a person decides.'),
    step: z.string().optional().describe('Decide for this one of several such calls, by its key.'),
    wait,
  }),
  approval: async (input, context) => (await import('../runs/resume.ts')).resumeApproval(input, context),
  handler: async (input, context) => (await import('../runs/resume.ts')).resumeRun(input, context),
  ...answersAsRun,
})

const list = operation({
  name: 'run_list',
  description: 'List the runs of macros, newest first.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'run list [macro]', example: 'flowjig run list --status interrupted' }],
  input: z.object({
    macro: z.string().optional().describe('Only the runs of this macro.'),
    status: z.enum(runStatuses).optional().describe('Only the runs in this state.'),
    ...page(20),
  }),
  output: z.object({ runs: z.array(runShape) }),
  handler: async (filter, context) => ({ runs: await (await import('../runs/lookup.ts')).listRuns(filter, context) }),
  text: ({ runs }) => runs.map(describeRun).join('\n') || 'No runs.',
})

const trace = operation({
  name: 'run_trace',
  description:
    "A run's steps in the order that they started, with arguments and results. It can be read while it runs.",
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'run trace <id> [key]', example: 'flowjig run trace mxk2v1qa3f09c1' }],
  input: z.object({
    id: runId,
    key: z.string().optional().describe('Only this step, and all of it, such as each[3]/read.'),
    ...page(100),
  }),
  output: z.object({
    run: runShape,
    inputs: values.optional(),
    total: z.number(),
    offset: z.number(),
    steps: z.array(stepShape),
  }),
  handler: async (input, context) => (await import('../runs/lookup.ts')).runTrace(input, context),
  text({ run, total, offset, steps }) {
    const next = offset + steps.length
    const shown = total === 1 ? steps.map((step) => JSON.stringify(step)) : steps.map(describeStep)
    return [describeRun(run), ...shown, ...(next < total ? [`… ${total - next} more, from offset ${next}`] : [])].join(
      '\n',
    )
  },
})

export const runOperations = [run, rehearse, status, cancel, resume, list, trace]
