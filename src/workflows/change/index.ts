import { z } from 'zod'
import type { Capability } from '../../core/capability.ts'
import { GuardError } from '../../core/errors.ts'
import { operation } from '../../core/operation.ts'
import { isPath, workflowInput } from '../draft/input.ts'
import { n8nFor } from '../n8n/operations/on-n8n.ts'
import { localField, usesLocal } from '../n8n/settings.ts'
import { liveState, workflowId } from '../n8n/shapes.ts'
import { changeOutput, changeText, editSchema } from './shapes.ts'

const activate = z.boolean().optional().describe('Make it live')
const dryRun = z.boolean().optional().describe('Only show the diff')

export const workflowGet = operation({
  name: 'workflow_get',
  description: 'Read a workflow. For a big one, get the outline, then some nodes.',
  toolset: 'workflows',
  effect: 'read',
  commands: [{ usage: 'get <id>', example: 'flowjig get 4fKq8ZtY1cWm > orders.yaml' }],
  input: z.object({
    id: workflowId,
    view: z.enum(['draft', 'outline', 'json']).optional().describe('Default draft'),
    nodes: z.array(z.string()).optional().describe('Only these'),
    local: localField,
  }),
  output: liveState.extend({
    unpublished: changeOutput.shape.unpublished,
    revision: z.string().describe('Given to an edit, it refuses the edit if the workflow has changed since.'),
    text: z.string().describe('The view that was asked for.'),
    workflow: z.looseObject({ id: z.string(), name: z.string() }).describe('As JSON, with markers for typed secrets.'),
  }),
  local: usesLocal,
  handler: async (input, context) => (await import('./get.ts')).getWorkflow(context, input),
  text: ({ text }) => text,
})

const workflowExport = operation({
  name: 'workflow_export',
  description: 'Print a workflow exactly as n8n stores it, with its pinned data and any secrets typed into it.',
  effect: 'read',
  role: 'editor',
  commands: [{ usage: 'export <id>', example: 'flowjig export 4fKq8ZtY1cWm > backup.json' }],
  input: z.object({ id: workflowId, local: localField }),
  output: z.looseObject({ id: z.string(), name: z.string() }),
  local: usesLocal,
  approval: ({ id }) => ({ question: `Show the agent workflow ${id} with the secrets that are typed into it?` }),
  handler: async (input, context) => ({ ...(await (await n8nFor(context, input)).workflow(input.id)) }),
})

export const workflowEdit = operation({
  name: 'workflow_edit',
  description: 'Change a workflow, all or nothing. Shows the diff.',
  toolset: 'workflows',
  effect: 'write',
  commands: [
    {
      usage: 'edit <id> [edits...]',
      example: `flowjig edit 4fKq8ZtY1cWm '{"node": "Fetch", "set": {"options.timeout": 5000}}'`,
    },
  ],
  input: z.object({
    id: workflowId,
    edits: z
      .array(z.record(z.string(), z.unknown()).pipe(editSchema))
      .max(500)
      .optional()
      .describe(
        'Each one of {node, set: {"path.in.draft": value or null}}, {set: {name, settings}}, {add or replace: {Name: draft node}}, {remove: Name}, {rename, to}, {link or unlink: "A -> B"}',
      ),
    workflow: workflowInput.optional().describe('Or the whole new draft'),
    rollback: z.int().min(1).optional().describe('Or a previous version'),
    revision: z.string().optional().describe('Expected revision'),
    activate,
    dryRun,
    local: localField,
  }),
  output: changeOutput,
  local: (input) => usesLocal(input) || isPath(input.workflow),
  async approval(input, context) {
    if (!input.activate || input.dryRun) return undefined
    const question = input.rollback
      ? await (await import('./rollback.ts')).rollbackQuestion(context, { ...input, version: input.rollback })
      : (await import('./save.ts')).liveQuestion(context, await (await import('./plan.ts')).planChange(context, input))
    return { grant: 'activate', question }
  },
  async handler(input, context) {
    if (input.rollback) {
      if (input.edits || input.workflow) throw new GuardError('A rollback takes no edits and no workflow.')
      return (await import('./rollback.ts')).rollback(context, { ...input, version: input.rollback })
    }
    const plan = await (await import('./plan.ts')).planChange(context, input)
    return (await import('./save.ts')).saveChange(context, plan, input)
  },
  text: changeText,
})

const workflowHistory = operation({
  name: 'workflow_history',
  description: 'List the versions that were saved on this machine before each change or delete.',
  toolset: 'admin',
  effect: 'read',
  commands: [{ usage: 'history [id]', example: 'flowjig history 4fKq8ZtY1cWm' }],
  input: z.object({
    id: workflowId.optional(),
    limit: z.int().min(1).default(50).describe('How many'),
    local: localField,
  }),
  output: z.object({
    versions: z.array(
      z.object({
        workflowId: z.string(),
        version: z.number(),
        savedAt: z.string(),
        reason: z.string().describe('What came next: edit, deploy, rollback or delete.'),
        name: z.string(),
        nodes: z.number(),
      }),
    ),
  }),
  local: usesLocal,
  async handler(input, context) {
    const { listVersions } = await import('./history.ts')
    return { versions: listVersions(context, await n8nFor(context, input), input.id, input.limit) }
  },
  text: ({ versions }) =>
    versions
      .map(
        (each) =>
          `${each.workflowId}  ${each.version}  ${each.savedAt}  before ${each.reason}  ${each.name} (${each.nodes} nodes)`,
      )
      .join('\n') || 'No version is saved yet.',
})

const workflowRollback = operation({
  name: 'workflow_rollback',
  description: 'Restore a saved version of a workflow, by default the last. It brings a deleted one back too.',
  effect: 'write',
  commands: [{ usage: 'rollback <id> [version]', example: 'flowjig rollback 4fKq8ZtY1cWm --activate' }],
  input: z.object({
    id: workflowId,
    version: z.int().min(1).optional().describe('As `flowjig history` numbers them'),
    activate,
    dryRun,
    local: localField,
  }),
  output: changeOutput,
  local: usesLocal,
  async approval(input, context) {
    if (!input.activate || input.dryRun) return undefined
    return { grant: 'activate', question: await (await import('./rollback.ts')).rollbackQuestion(context, input) }
  },
  handler: async (input, context) => (await import('./rollback.ts')).rollback(context, input),
  text: changeText,
})

export const changeCapability = {
  toolset: 'workflows',
  operations: [workflowGet, workflowExport, workflowEdit, workflowHistory, workflowRollback],
} satisfies Capability
