import { INVALID_PARAMS, ProtocolError, type Server, type ServerContext, type Tool } from '@modelcontextprotocol/server'
import { z } from 'zod'
import type { Caller } from '../../core/caller.ts'
import { messageOf } from '../../core/errors.ts'
import { type Call, type Operation, present } from '../../core/operation.ts'
import { AnswerNeeded, type Runtime } from '../../core/runtime.ts'
import { askerFor, questionFor } from './ask.ts'

/** A model reads every token of a listing, so it holds nothing that the model cannot use. */
function listing({ name, description, input, effect, tool }: Operation): Tool {
  if (tool) return tool as Tool
  const { $schema: _, ...inputSchema } = z.toJSONSchema(input, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema: schema }) => {
      if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum
      if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum
      if (schema.minLength === 1) delete schema.minLength
      if (!Object.keys(schema.additionalProperties ?? {}).length) delete schema.additionalProperties
      delete schema.propertyNames
    },
  })
  const annotations = effect === 'read' ? { readOnlyHint: true } : { destructiveHint: effect === 'destructive' }
  return { name, description, inputSchema: inputSchema as Tool['inputSchema'], annotations }
}

function progressFor({ mcpReq }: ServerContext): Call['progress'] {
  const progressToken = mcpReq._meta?.progressToken
  if (progressToken === undefined) return undefined
  let progress = 0
  return (message) => {
    // A host that has left needs no progress.
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch(() => {})
  }
}

export function serveTools(
  server: Server,
  runtime: Runtime,
  caller: Caller,
  offered: (operation: Operation) => boolean,
): void {
  server.setRequestHandler('tools/list', async () => ({
    tools: (await runtime.list({ caller })).filter(offered).map(listing),
  }))

  server.setRequestHandler('tools/call', async ({ params }, request) => {
    const call = {
      caller,
      signal: request.mcpReq.signal,
      progress: progressFor(request),
      ask: askerFor(server, request),
    }
    const operation = await runtime.context(call).find(params.name)
    if (!operation || !offered(operation)) throw new ProtocolError(INVALID_PARAMS, `There is no tool ${params.name}.`)
    try {
      const output = await runtime.invoke(operation, params.arguments, call)
      if (operation.tool) return output as { content: [] }
      return { content: [{ type: 'text', text: present(operation, output) }] }
    } catch (error) {
      if (error instanceof AnswerNeeded) return questionFor(error)
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true }
    }
  })
}
