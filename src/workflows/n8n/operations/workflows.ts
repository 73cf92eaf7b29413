import { z } from 'zod'
import { GuardError } from '../../../core/errors.ts'
import { operation } from '../../../core/operation.ts'
import { count } from '../../../core/values.ts'
import { localField, usesLocal } from '../settings.ts'
import { liveState, tag, webhookLines, workflowId } from '../shapes.ts'
import type { StoredWorkflow } from '../stored.ts'
import { n8nFor } from './on-n8n.ts'

const common = { toolset: 'workflows', local: usesLocal } as const
const byId = z.object({ id: workflowId, local: localField })

/** What a model is shown of a longer list. People and programs get all of it. */
const agentsLimit = 100

const list = operation({
  ...common,
  name: 'workflow_list',
  description: "List n8n's workflows, latest change first.",
  effect: 'read',
  commands: [{ usage: 'list', example: 'flowjig list --name invoice' }],
  input: z.object({
    name: z.string().optional().describe('Part of a name or tag'),
    limit: z.int().min(1).optional().describe('How many'),
    local: localField,
  }),
  output: z.object({
    workflows: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        active: z.boolean(),
        archived: z.boolean(),
        nodes: z.number(),
        tags: z.array(tag),
        createdAt: z.string(),
        updatedAt: z.string(),
      }),
    ),
    total: z.number(),
  }),
  async handler(input, context) {
    const n8n = await n8nFor(context, input)
    const wanted = input.name?.toLowerCase() ?? ''
    const found = (await n8n.list<StoredWorkflow>('/workflows', { excludePinnedData: true }))
      .filter((stored) => [stored, ...(stored.tags ?? [])].some(({ name }) => name.toLowerCase().includes(wanted)))
      .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt))
    const workflows = found
      .slice(0, input.limit ?? (context.caller.kind === 'agent' ? agentsLimit : undefined))
      .map(({ id, name, active, isArchived = false, nodes, tags = [], createdAt, updatedAt }) => ({
        ...{ id, name, active, archived: isArchived, nodes: nodes.length, createdAt, updatedAt },
        tags: tags.map(({ id, name }) => ({ id, name })),
      }))
    return { workflows, total: found.length }
  },
  text: ({ workflows, total }) =>
    [
      ...workflows.map(({ id, name, active, archived, tags }) => {
        const state = archived ? 'archived' : active ? 'active  ' : 'inactive'
        return [id, state, name, ...tags.map((each) => `#${each.name}`)].join('  ')
      }),
      total > workflows.length
        ? `${workflows.length} of ${total}: raise limit, or give a name.`
        : count(total, 'workflow'),
    ].join('\n'),
})

const activate = operation({
  ...common,
  name: 'workflow_activate',
  description: "Make a workflow's saved version live.",
  effect: 'write',
  commands: [{ usage: 'activate <id>', example: 'flowjig activate 4fKq8ZtY1cWm' }],
  input: byId,
  output: liveState,
  async approval(input, context) {
    const n8n = await n8nFor(context, input)
    const { goLiveQuestion } = await import('../describe.ts')
    return { grant: 'activate', question: goLiveQuestion(n8n, await n8n.workflow(input.id)) }
  },
  async handler(input, context) {
    const n8n = await n8nFor(context, input)
    const { checkVersions, sync } = await import('../sync.ts')
    const stored = await n8n.workflow(input.id)
    checkVersions(await sync(context, n8n), stored)
    const { publish } = await import('../publish.ts')
    return (await import('../describe.ts')).stateOf(n8n, (await publish(n8n, input.id)).stored)
  },
  text: (state) => [`"${state.name}" is active: ${state.url}`, ...webhookLines(state)].join('\n'),
})

const deactivate = operation({
  ...common,
  name: 'workflow_deactivate',
  description: "Stop a workflow's triggers.",
  effect: 'write',
  commands: [{ usage: 'deactivate <id>', example: 'flowjig deactivate 4fKq8ZtY1cWm' }],
  input: byId,
  output: liveState,
  async handler(input, context) {
    const n8n = await n8nFor(context, input)
    const { unpublish } = await import('../publish.ts')
    return (await import('../describe.ts')).stateOf(n8n, await unpublish(n8n, input.id))
  },
  text: ({ name }) => `"${name}" is inactive.`,
})

const remove = operation({
  ...common,
  name: 'workflow_delete',
  description: 'Delete a workflow and its executions.',
  effect: 'destructive',
  commands: [{ usage: 'delete <id>', example: 'flowjig delete 4fKq8ZtY1cWm --confirm' }],
  input: byId.extend({ confirm: z.boolean().optional().describe('Really delete') }),
  output: z.object({ workflowId: z.string(), name: z.string() }),
  async approval(input, context) {
    const n8n = await n8nFor(context, input)
    const { name, active } = await n8n.workflow(input.id)
    const what = `${active ? 'the live workflow' : 'the workflow'} ${JSON.stringify(name)} (${input.id})`
    return { grant: 'delete', question: `Delete ${what} and all its executions from ${n8n.baseUrl}?` }
  },
  async handler(input, context) {
    // An agent gets here only with the person's yes, which is the confirmation.
    if (!(input.confirm ?? context.caller.kind === 'agent')) {
      throw new GuardError(
        'Deleting a workflow also deletes its executions. Confirm with --confirm, or { confirm: true }.',
      )
    }
    const n8n = await n8nFor(context, input)
    const stored = await n8n.workflow(input.id)
    const { saveVersion } = await import('../../change/history.ts')
    saveVersion(context, n8n, stored, 'delete')
    await (await import('../publish.ts')).removeWorkflow(n8n, input.id)
    return { workflowId: input.id, name: stored.name }
  },
  text: ({ workflowId, name }) => `Deleted "${name}". \`flowjig rollback ${workflowId}\` brings it back.`,
})

const synchronise = operation({
  ...common,
  name: 'workflow_sync',
  description: "Learn n8n's version and credential names anew.",
  effect: 'read',
  commands: [{ usage: 'sync', example: 'flowjig sync' }],
  input: z.object({ local: localField }),
  output: z.object({
    url: z.string(),
    version: z.string().optional(),
    catalog: z.string().optional().describe('The release whose nodes are in use.'),
    nodeTypes: z.number(),
    holdsDrafts: z.boolean().describe('Whether a published workflow can be changed without going live.'),
    accepted: z.object({ workflow: z.array(z.string()), node: z.array(z.string()), settings: z.array(z.string()) }),
    credentials: z.array(z.object({ id: z.string(), name: z.string(), type: z.string() })),
    notes: z.array(z.string()),
  }),
  async handler(input, context) {
    const n8n = await n8nFor(context, input)
    const { credentials, all } = await (await import('../credentials.ts')).listCredentials(n8n)
    const { instance, catalog, doubt } = await (await import('../sync.ts')).sync(context, n8n, { anew: true })
    const { version, holdsDrafts, update, node, settings, described } = instance
    const notes = [
      doubt,
      !described && 'It does not describe its API, so only fields that every n8n takes are sent.',
      !all && 'It does not list credentials to this key, so these are the ones that its workflows use.',
    ]
    return {
      ...{
        url: n8n.baseUrl,
        version,
        catalog: catalog.release,
        nodeTypes: catalog.types.length,
        holdsDrafts,
        credentials,
      },
      accepted: { workflow: Object.keys(update), node: Object.keys(node), settings: Object.keys(settings) },
      notes: notes.filter((note) => typeof note === 'string'),
    }
  },
  text: ({ url, version, nodeTypes, credentials, notes }) =>
    [
      `n8n ${version ?? '(version unknown)'} at ${url}: ${nodeTypes} node types, ${count(credentials.length, 'credential')}.`,
      ...credentials.map(({ name, type }) => `${name} (${type})`),
      ...notes,
    ].join('\n'),
})

export const workflowOperations = [list, activate, deactivate, remove, synchronise]
