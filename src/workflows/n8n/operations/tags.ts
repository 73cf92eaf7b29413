import { z } from 'zod'
import { operation } from '../../../core/operation.ts'
import { localField, usesLocal } from '../settings.ts'
import { tag, workflowId } from '../shapes.ts'
import { n8nFor } from './on-n8n.ts'

const load = () => import('../tags.ts')

const line = ({ id, name }: z.output<typeof tag>) => `${id}  ${name}`

const listing = {
  output: z.object({ tags: z.array(tag) }),
  local: usesLocal,
  text: ({ tags }: { tags: z.output<typeof tag>[] }) => tags.map(line).join('\n') || 'No tags.',
}

const onWorkflow = z.object({
  id: workflowId,
  tags: z.array(z.string().min(1)).min(1).describe('Names or ids of tags'),
  local: localField,
})

export const tagOperations = [
  operation({
    ...listing,
    name: 'tag_list',
    description: "List n8n's tags.",
    effect: 'read',
    commands: [{ usage: 'tag list', example: 'flowjig tag list' }],
    input: z.object({ local: localField }),
    handler: async (input, context) => ({ tags: await (await load()).listTags(await n8nFor(context, input)) }),
  }),
  operation({
    name: 'tag_create',
    description: 'Create a tag, unless there is one of that name.',
    effect: 'write',
    commands: [{ usage: 'tag create <name>', example: 'flowjig tag create production' }],
    input: z.object({ name: z.string().trim().min(1).describe('Up to 24 characters'), local: localField }),
    output: tag,
    local: usesLocal,
    handler: async (input, context) => (await load()).createTag(await n8nFor(context, input), input.name),
    text: line,
  }),
  operation({
    ...listing,
    name: 'tag_add',
    description: 'Put tags on a workflow. It keeps those that it has.',
    effect: 'write',
    commands: [{ usage: 'tag add <id> <tags...>', example: 'flowjig tag add 4fKq8ZtY1cWm production' }],
    input: onWorkflow,
    handler: async ({ id, tags, local }, context) => ({
      tags: await (await load()).retag(await n8nFor(context, { local }), id, tags, 'add'),
    }),
  }),
  operation({
    ...listing,
    name: 'tag_remove',
    description: 'Take tags off a workflow.',
    effect: 'write',
    commands: [{ usage: 'tag remove <id> <tags...>', example: 'flowjig tag remove 4fKq8ZtY1cWm production' }],
    input: onWorkflow,
    handler: async ({ id, tags, local }, context) => ({
      tags: await (await load()).retag(await n8nFor(context, { local }), id, tags, 'remove'),
    }),
  }),
]
