import { z } from 'zod'
import type { Operation } from './operation.ts'

/** A tool as MCP lists it. Keys that Flowjig does not know are kept. */
export interface ToolListing {
  name: string
  description?: string
  inputSchema: Record<string, unknown>
  outputSchema?: Record<string, unknown>
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean; idempotentHint?: boolean; [key: string]: unknown }
  [key: string]: unknown
}

/** A tool's result as MCP carries it. */
export interface ToolResult {
  content?: { type: string; text?: string; [key: string]: unknown }[]
  structuredContent?: unknown
  isError?: boolean
  [key: string]: unknown
}

// Both pass a payload on unread: the tool itself judges its arguments.
const toolArguments = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && !Array.isArray(value),
  'Expected an object',
)
const toolResult = z.custom<ToolResult>()

export type RawTool = Operation<typeof toolArguments, typeof toolResult> & { tool: ToolListing }

export const textOf = ({ content = [] }: ToolResult): string =>
  content.map((part) => part.text ?? `[${part.type}]`).join('\n')

/** MCP's defaults: a tool that says nothing of itself may destroy. */
const effectOf = ({ annotations }: ToolListing): Operation['effect'] =>
  annotations?.readOnlyHint ? 'read' : annotations?.destructiveHint === false ? 'write' : 'destructive'

/** An operation that brings its own listing, and whose result reaches the host as it is. */
export const rawTool = (tool: ToolListing, rest: Pick<RawTool, 'handler'> & Partial<RawTool>): RawTool => ({
  name: tool.name,
  description: tool.description ?? '',
  input: toolArguments,
  output: toolResult,
  effect: effectOf(tool),
  toolset: 'macros',
  role: 'runner',
  tool,
  text: textOf,
  failed: (result) => result.isError === true,
  ...rest,
})
