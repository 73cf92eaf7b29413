import { z } from 'zod'
import { FlowjigError } from '../core/errors.ts'
import type { Payload } from '../core/host.ts'
import { type Context, operation } from '../core/operation.ts'
import type { Scope } from '../core/services.ts'
import { type ToolResult, textOf } from '../core/tool.ts'
import { gatewaySettings } from './settings.ts'

export const searching = (scope: Scope): boolean => scope.use(gatewaySettings).upstreamTools === 'search'

const anything = z.record(z.string(), z.unknown())
const entries = z.array(anything)

const search = operation({
  name: 'upstream_search',
  description: "Find upstream servers' tools for a need, with their input schemas. Call one with upstream_call.",
  input: z.object({
    query: z.string().max(2000).default(''),
    limit: z.int().min(1).max(1000).default(5),
    upstream: z.string().optional(),
  }),
  output: z.object({ tools: z.array(z.looseObject({ name: z.string(), description: z.string().optional() })) }),
  effect: 'read',
  toolset: 'macros',
  listed: searching,
  commands: [{ usage: 'upstream search [query...]', example: 'flowjig upstream search read a text file' }],
  handler: async (input, context) => ({ tools: await (await import('./search.ts')).searchTools(input, context) }),
  text: ({ tools }) =>
    tools
      .map(({ name, description = '', inputSchema }) => {
        const { $schema: _, ...schema } = inputSchema as Payload
        return `${name}: ${description}\n${JSON.stringify(schema)}`
      })
      .join('\n\n') || 'No tool fits. Try other words.',
})

const call = operation({
  name: 'upstream_call',
  description: 'Call an upstream tool by name.',
  input: z.object({ name: z.string(), arguments: z.custom<Payload>().optional().meta({ type: 'object' }) }),
  output: z.looseObject({
    content: z.array(z.looseObject({ type: z.string() })).optional(),
    isError: z.boolean().optional(),
  }),
  effect: 'destructive',
  role: 'viewer',
  toolset: 'macros',
  listed: searching,
  standsFor: (input) => input,
  commands: [
    {
      usage: 'upstream call <name> [arguments]',
      example: `flowjig upstream call files__list_directory '{"path": "."}'`,
    },
  ],
  async handler(input, context) {
    const tool = await context.find(input.name)
    if (!tool?.origin) throw new FlowjigError('not-found', `No upstream has a tool ${input.name}. Try upstream search.`)
    return (await context.invoke(tool, input.arguments)) as ToolResult
  },
  text: textOf,
  failed: ({ isError }) => isError === true,
})

const browse = async (context: Context, upstream: string, method: string, params: Payload = {}) =>
  (await import('./documents.ts')).browse(upstream, method, params, context)

const summary = (list: Payload[] = [], key: string) =>
  list.map((entry) => [entry[key], entry.description ?? (key === 'name' ? [] : entry.name)].flat().join(': '))

const resources = operation({
  name: 'upstream_resources',
  description: "List an upstream's resources, or read one by uri.",
  input: z.object({ upstream: z.string(), uri: z.string().optional() }),
  output: z.object({ resources: entries, resourceTemplates: entries, contents: entries }).partial(),
  effect: 'read',
  toolset: 'macros',
  commands: [{ usage: 'upstream resources <upstream> [uri]', example: 'flowjig upstream resources docs' }],
  handler: async ({ upstream, uri }, context) =>
    uri
      ? browse(context, upstream, 'resources/read', { uri })
      : {
          ...(await browse(context, upstream, 'resources')),
          ...(await browse(context, upstream, 'resourceTemplates')),
        },
  text: ({ resources, resourceTemplates, contents }) =>
    (
      contents?.map(({ text, uri, mimeType }) => text ?? `[${mimeType ?? 'binary'}: ${uri}]`) ?? [
        ...summary(resources, 'uri'),
        ...summary(resourceTemplates, 'uriTemplate'),
      ]
    ).join('\n') || 'There is nothing to show.',
  content: ({ contents = [] }) =>
    contents.filter(({ blob }) => blob).map((resource) => ({ type: 'resource', resource })),
})

type Part = NonNullable<ToolResult['content']>[number]

const prompts = operation({
  name: 'upstream_prompts',
  description: "List an upstream's prompts, or get one by name.",
  input: z.object({
    upstream: z.string(),
    name: z.string().optional(),
    arguments: z.record(z.string(), z.string()).optional(),
  }),
  output: z.object({ prompts: entries, description: z.string(), messages: entries }).partial(),
  effect: 'read',
  toolset: 'macros',
  commands: [{ usage: 'upstream prompts <upstream> [name]', example: 'flowjig upstream prompts docs' }],
  handler: ({ upstream, ...params }, context) =>
    browse(context, upstream, params.name ? 'prompts/get' : 'prompts', params),
  text({ prompts = [], messages }) {
    const signature = (prompt: Payload) => {
      const args = ((prompt.arguments ?? []) as Payload[]).map(({ name, required }) => `${name}${required ? '' : '?'}`)
      return { ...prompt, name: `${prompt.name}(${args.join(', ')})` }
    }
    const lines = messages?.map(({ role, content }) => `${role}: ${textOf({ content: [content as Part] })}`)
    return (lines ?? summary(prompts.map(signature), 'name')).join('\n') || 'There is nothing to show.'
  },
  content: ({ messages = [] }) => messages.map(({ content }) => content as Part).filter(({ type }) => type !== 'text'),
})

export const useOperations = [search, call, resources, prompts]
