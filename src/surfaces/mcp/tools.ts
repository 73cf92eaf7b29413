import { z } from 'zod'
import { messageOf } from '../../core/errors.ts'
import { type Payload, RpcError, rpcCodes } from '../../core/host.ts'
import { type Call, type Operation, present } from '../../core/operation.ts'
import type { Runtime } from '../../core/runtime.ts'
import type { ToolListing, ToolResult } from '../../core/tool.ts'
import type { Methods } from './offering.ts'

/** A model reads every token of a listing, so it holds nothing that the model cannot use. */
function listingOf({ name, description, input, effect }: Operation): ToolListing {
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
  return { name, description, inputSchema, annotations }
}

function resultOf(operation: Operation, output: unknown): ToolResult {
  if (operation.tool) return output as ToolResult
  return {
    content: [{ type: 'text', text: present(operation, output) }, ...(operation.content?.(output) ?? [])],
    ...(operation.isError?.(output) && { isError: true }),
  }
}

const refusal = (message: string): ToolResult => ({ content: [{ type: 'text', text: message }], isError: true })

export function toolMethods(runtime: Runtime, offered: (operation: Operation) => boolean): Methods {
  const listings = new WeakMap<Operation, ToolListing>()
  const listing = (operation: Operation) => {
    const made = operation.tool ?? listings.get(operation) ?? listingOf(operation)
    listings.set(operation, made)
    return made
  }

  async function callTool(params: Payload, call: Call): Promise<ToolResult> {
    let operation: Operation | undefined
    try {
      operation = typeof params.name === 'string' ? await runtime.context(call).find(params.name) : undefined
      if (operation && offered(operation)) {
        const named = operation.standsFor && operation.input.safeParse(params.arguments).data
        if (named) return await callTool({ ...operation.standsFor?.(named) }, call)
        return resultOf(operation, await runtime.invoke(operation, params.arguments, call))
      }
    } catch (error) {
      // An upstream's own protocol error stays one. The rest are for the model to read.
      if (error instanceof RpcError && operation?.origin) throw error
      return refusal(messageOf(error))
    }
    throw new RpcError({ code: rpcCodes.params, message: `There is no tool ${params.name}.` })
  }

  return {
    'tools/call': callTool,
    'tools/list': async (_, call) => {
      const scope = runtime.scope(call.caller.workspace)
      const tools = (await runtime.list(call)).filter((each) => offered(each) && each.listed?.(scope) !== false)
      return { tools: tools.map(listing) }
    },
  }
}
