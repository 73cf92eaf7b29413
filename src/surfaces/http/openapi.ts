import { z } from 'zod'
import type { Operation } from '../../core/operation.ts'
import { version } from '../../platform/package.ts'

const json = (schema: unknown) => ({ 'application/json': { schema } })
const stream = { 'text/event-stream': { schema: { type: 'string' } } }
const failure = { $ref: '#/components/responses/Failure' }

const errorSchema = z.object({
  error: z.object({ code: z.string(), message: z.string().describe('The cause, and what to do.') }),
})

const schemaOf = (type: z.ZodType, io: 'input' | 'output') => ({
  ...z.toJSONSchema(type, { io, unrepresentable: 'any' }),
})

/** A schema's references point into the schema itself, wherever in the document that stands. */
function component(name: string, { $schema: _, ...made }: Record<string, unknown>): [string, unknown] {
  return [name, JSON.parse(JSON.stringify(made).replaceAll('"$ref":"#', `"$ref":"#/components/schemas/${name}`))]
}

function pathOf({ name, description, effect }: Operation) {
  const schema = (part: string) => json({ $ref: `#/components/schemas/${name}_${part}` })
  const post = {
    operationId: name,
    summary: description,
    tags: [name.split('_')[0]],
    'x-effect': effect,
    requestBody: { content: schema('input') },
    responses: { 200: { description: 'Its output.', content: { ...schema('output'), ...stream } }, default: failure },
  }
  return [`/api/${name}`, { post }]
}

const reading = (operationId: string, summary: string, content: unknown) => ({
  get: { operationId, summary, responses: { 200: { description: summary, content }, default: failure } },
})

/** The OpenAPI 3.1 document of these operations. */
export const openApi = (operations: Operation[]) => ({
  openapi: '3.1.0',
  info: { title: 'Flowjig', version, license: { name: 'MIT', identifier: 'MIT' } },
  servers: [{ url: '/' }],
  security: [{ token: [] }],
  paths: {
    '/api': reading('identity', 'Who this token is, and the operations that it may call.', json({ type: 'object' })),
    '/api/events': reading('events', "The workspace's activity, as server-sent events.", stream),
    ...Object.fromEntries(operations.map(pathOf)),
  },
  components: {
    securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    responses: { Failure: { description: 'The call failed.', content: json({ $ref: '#/components/schemas/Error' }) } },
    schemas: Object.fromEntries([
      component('Error', schemaOf(errorSchema, 'output')),
      ...operations.flatMap(({ name, input, output, tool }) => [
        component(`${name}_input`, tool?.inputSchema ?? schemaOf(input, 'input')),
        component(`${name}_output`, schemaOf(output, 'output')),
      ]),
    ]),
  },
})
