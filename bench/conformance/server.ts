// The tools, resources and prompts that the conformance suite asks a server to have, on the SDK's own McpServer.
import { setTimeout as delay } from 'node:timers/promises'
import {
  type CallToolResult,
  type ContentBlock,
  fromJsonSchema,
  McpServer,
  ResourceTemplate,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { z } from 'zod'
import { host } from '../../test/programs/hosting.ts'

const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='
const image = { type: 'image', data: png, mimeType: 'image/png' } as const
const text = (value: string) => ({ type: 'text', text: value }) as const
const embedded = (uri: string) =>
  ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Embedded.' } }) as const
const result = (...content: ContentBlock[]) => ({ content })

type Request = ServerContext['mcpReq']

async function elicit({ send }: Request, properties: object, message = 'Please fill this in.') {
  const answer = await send({
    method: 'elicitation/create',
    params: { message, requestedSchema: { type: 'object', properties } },
  })
  return result(text(`Elicitation completed: ${JSON.stringify(answer)}`))
}

async function inSteps(step: (progress: number) => Promise<unknown>) {
  for (const progress of [0, 50, 100]) await step(progress).then(() => delay(50))
  return result(text('Done.'))
}

const choices = ['one', 'two', 'three']
const titled = choices.map((choice) => ({ const: choice, title: choice.toUpperCase() }))

const tools: Record<
  string,
  (request: Request, input: Record<string, string>) => CallToolResult | Promise<CallToolResult>
> = {
  test_simple_text: () => result(text('A text.')),
  test_image_content: () => result(image),
  test_audio_content: () => result({ type: 'audio', data: 'UklGRg==', mimeType: 'audio/wav' }),
  test_embedded_resource: () => result(embedded('test://embedded-resource')),
  test_multiple_content_types: () => result(text('Three parts.'), image, embedded('test://mixed-content-resource')),
  test_error_handling: () => ({ ...result(text('This failed on purpose.')), isError: true }),
  test_reconnection: () => result(text('Done.')),
  test_tool_with_logging: ({ log }) => inSteps((progress) => log('info', `At ${progress}.`)),
  test_tool_with_progress: ({ notify, _meta }) =>
    inSteps((progress) =>
      notify({
        method: 'notifications/progress',
        params: { progressToken: _meta?.progressToken, progress, total: 100 },
      }),
    ),
  async test_sampling({ send }, { prompt = '' }) {
    const params = { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 }
    return result(text(`LLM response: ${JSON.stringify(await send({ method: 'sampling/createMessage', params }))}`))
  },
  test_elicitation: (request, { message }) =>
    elicit(request, { username: { type: 'string' }, email: { type: 'string' } }, message),
  test_elicitation_sep1034_defaults: (request) =>
    elicit(request, {
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    }),
  test_elicitation_sep1330_enums: (request) =>
    elicit(request, {
      untitledSingle: { type: 'string', enum: choices },
      titledSingle: { type: 'string', oneOf: titled },
      legacyEnum: { type: 'string', enum: choices, enumNames: choices },
      untitledMulti: { type: 'array', items: { type: 'string', enum: choices } },
      titledMulti: { type: 'array', items: { anyOf: titled } },
    }),
}

const prompts: Record<string, (input: Record<string, string | undefined>) => ContentBlock[]> = {
  test_simple_prompt: () => [text('A prompt.')],
  test_prompt_with_arguments: ({ arg1, arg2 }) => [text(`arg1='${arg1}', arg2='${arg2}'`)],
  test_prompt_with_embedded_resource: ({ resourceUri = '' }) => [embedded(resourceUri), text('Read this.')],
  test_prompt_with_image: () => [image, text('Look at this.')],
}

function make() {
  const capabilities = { logging: {}, completions: {}, resources: { subscribe: true } }
  const mcp = new McpServer({ name: 'conformance', version: '1' }, { capabilities })
  const inputSchema = z.object({ prompt: z.string(), message: z.string() }).partial()
  for (const [name, tool] of Object.entries(tools)) {
    mcp.registerTool(name, { description: name, inputSchema }, (input, { mcpReq }) => tool(mcpReq, input))
  }
  const withDefinitions = fromJsonSchema({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    $defs: { address: { type: 'object', properties: { city: { type: 'string' } } } },
    properties: { address: { $ref: '#/$defs/address' } },
    additionalProperties: false,
  })
  mcp.registerTool(
    'json_schema_2020_12_tool',
    { description: 'A schema with $defs.', inputSchema: withDefinitions },
    () => result(),
  )

  const argsSchema = z.object({ arg1: z.string(), arg2: z.string(), resourceUri: z.string() }).partial().default({})
  for (const [name, prompt] of Object.entries(prompts)) {
    mcp.registerPrompt(name, { description: name, argsSchema }, (input) => ({
      messages: prompt(input).map((content) => ({ role: 'user', content })),
    }))
  }

  for (const name of ['static-text', 'static-binary', 'watched-resource']) {
    const body =
      name === 'static-binary' ? { mimeType: 'image/png', blob: png } : { mimeType: 'text/plain', text: name }
    mcp.registerResource(name, `test://${name}`, { description: name }, ({ href }) => ({
      contents: [{ uri: href, ...body }],
    }))
  }
  mcp.registerResource(
    'template',
    new ResourceTemplate('test://template/{id}/data', { list: undefined }),
    {},
    ({ href }, { id }) => ({
      contents: [{ uri: href, mimeType: 'application/json', text: JSON.stringify({ id }) }],
    }),
  )
  mcp.server.setRequestHandler('resources/subscribe', () => ({}))
  mcp.server.setRequestHandler('resources/unsubscribe', () => ({}))
  mcp.server.setRequestHandler('completion/complete', () => ({ completion: { values: ['paris'] } }))
  return mcp.server
}

await host(make, process.argv[2])
