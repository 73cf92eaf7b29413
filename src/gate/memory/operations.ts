import { z } from 'zod'
import { type Context, operation } from '../../core/operation.ts'
import { memoryKinds, memorySchema, projectField, taskField, taskSchema } from '../schemas.ts'
import { lines, memoryLine, taskText } from '../text.ts'

const memories = () => import('./memories.ts')
const lifecycle = () => import('../tasks/lifecycle.ts')

const ids = z.array(z.int()).min(1).max(100)

async function question(verb: string, wanted: number[], context: Context) {
  const { getMemory } = await memories()
  const shown = wanted.map((id) => getMemory(context, id)).map(({ kind, text }) => `${kind}: ${text}`)
  return { question: lines(`${verb} this for later tasks in ${getMemory(context, wanted[0] ?? 0).project}?`, ...shown) }
}

export const memoryPropose = operation({
  name: 'memory_propose',
  description: 'Propose something for later tasks in this project to remember.',
  toolset: 'gate',
  effect: 'write',
  input: z.object({
    kind: z.enum(memoryKinds),
    text: z.string().trim().min(1).max(1000).describe('A sentence that names its subject.'),
    project: projectField,
  }),
  output: memorySchema,
  commands: [
    { usage: 'memory propose <kind> <text...>', example: 'flowjig memory propose decision Prices are stored in cents' },
  ],
  local: () => true,
  async handler({ kind, text, project }, context) {
    return (await memories()).propose(context, await (await lifecycle()).projectAt(context, project), kind, text)
  },
  text: ({ id, status }) =>
    status === 'proposed'
      ? `Memory ${id} is proposed. It counts once the person keeps it, through memory_keep or \`flowjig memory keep ${id}\`.`
      : `Memory ${id} already says this.`,
})

export const memoryKeep = operation({
  name: 'memory_keep',
  description: 'Keep proposed memories. The person must agree.',
  toolset: 'gate',
  effect: 'write',
  input: z.object({ ids }),
  output: z.object({ memories: z.array(memorySchema) }),
  commands: [{ usage: 'memory keep <ids...>', example: 'flowjig memory keep 3 4', confirm: true }],
  approval: ({ ids }, context) => question('Remember', ids, context),
  handler: async ({ ids }, context) => ({ memories: (await memories()).keep(context, ids) }),
  text: ({ memories }) => lines(...memories.map(memoryLine)),
})

export const memoryForget = operation({
  name: 'memory_forget',
  description: 'Delete memories. The person must agree.',
  toolset: 'gate',
  effect: 'destructive',
  input: z.object({ ids }),
  output: z.object({ forgotten: z.array(z.number()) }),
  commands: [{ usage: 'memory forget <ids...>', example: 'flowjig memory forget 3', confirm: true }],
  approval: ({ ids }, context) => question('Forget', ids, context),
  async handler({ ids }, context) {
    const { forget } = await memories()
    forget(context, ids)
    return { forgotten: ids }
  },
  text: ({ forgotten }) => `Forgot ${forgotten.join(', ')}.`,
})

export const memoryConfirm = operation({
  name: 'memory_confirm',
  description: 'Accept or reject, by id, the memories offered for a task.',
  toolset: 'gate',
  effect: 'write',
  input: z.object({ task: taskField, accept: z.array(z.int()).optional(), reject: z.array(z.int()).optional() }),
  output: taskSchema,
  commands: [{ usage: 'memory confirm <task>', example: 'flowjig memory confirm t1a2b3c4d --accept 3 --reject 4' }],
  async handler({ task, accept = [], reject = [] }, context) {
    const { viewOf } = await import('../tasks/view.ts')
    return viewOf((await lifecycle()).confirmMemories(context, task, accept, reject))
  },
  text: taskText,
})

const reportSchema = z.object({
  memories: z.array(memorySchema),
  total: z.number(),
  tasks: z.record(z.string(), z.number()).describe('How many tasks are in each state.'),
})

const reportText = ({ memories, total, tasks }: z.output<typeof reportSchema>) =>
  lines(
    ...memories.map((each) => `${memoryLine(each)} (accepted ${each.accepted}, rejected ${each.rejected})`),
    total === 0 && 'Nothing is remembered yet.',
    total > memories.length && `${total - memories.length} more: \`flowjig memory list --limit ${total}\` shows all.`,
    ...Object.entries(tasks).map(([state, count]) => `Tasks ${state}: ${count}`),
  )

export const memoryReport = operation({
  name: 'memory_report',
  description: 'Show what is remembered for this project, and how its tasks ended.',
  toolset: 'gate',
  effect: 'read',
  input: z.object({ project: projectField }),
  output: reportSchema,
  commands: [{ usage: 'memory report', example: 'flowjig memory report' }],
  local: () => true,
  async handler(input, context) {
    const project = await (await lifecycle()).projectAt(context, input.project)
    return (await memories()).report(context, { project, limit: 100 })
  },
  text: reportText,
})

export const memoryList = operation({
  name: 'memory_list',
  description: 'List the memories of every project, the proposed ones first.',
  effect: 'read',
  input: z.object({
    project: z.string().optional().describe('Only this project’s.'),
    status: memorySchema.shape.status.optional().describe('Only these.'),
    limit: z.int().min(1).default(100).describe('The most to show.'),
    jsonl: z.boolean().optional().describe('Print JSON Lines.'),
  }),
  output: reportSchema.extend({ jsonl: z.boolean().optional() }),
  commands: [{ usage: 'memory list', example: 'flowjig memory list --status proposed' }],
  async handler({ jsonl, ...filter }, context) {
    const project = filter.project && (await import('../project.ts')).projectOf(filter.project)
    return { ...(await memories()).report(context, { ...filter, project }), jsonl }
  },
  text: (report) => (report.jsonl ? lines(...report.memories.map((each) => JSON.stringify(each))) : reportText(report)),
})
