import type { z } from 'zod'
import type { Caller } from './caller.ts'
import type { FlowjigError } from './errors.ts'
import type { Context, Operation, Toolset } from './operation.ts'
import type { Scope } from './services.ts'

/** Operations that exist only at run time, such as upstream tools and macros. */
export interface OperationSource {
  list(context: Context): Promise<Operation[]>
  find(name: string, context: Context): Promise<Operation | undefined>
}

/** A call that has ended. */
export interface CallRecord {
  operation: Operation
  caller: Caller
  input: unknown
  output?: unknown
  error?: FlowjigError
  /** Made by another operation, not by the caller directly. */
  nested: boolean
  startedAt: number
  ms: number
}

export interface Resource {
  /** A URI, or a template such as `flowjig://runs/{id}`. */
  uri: string
  name: string
  description: string
  mimeType: string
  /** The resources that a template stands for today. */
  list?(context: Context): Promise<{ uri: string; name: string; description?: string }[]>
  /** Reads through `context.invoke`, so that permission is checked in one place. */
  read(variables: Record<string, string>, context: Context): Promise<string>
}

export interface Prompt {
  name: string
  description: string
  arguments?: { name: string; description: string; required?: boolean }[]
  text(args: Record<string, string>, context: Context): Promise<string> | string
}

/** All that one part of Flowjig offers to the surfaces. */
export interface Capability {
  /** Its resources, prompts and instructions are served while this toolset is on. */
  toolset: Toolset
  operations: Operation[]
  settings?: { schema: z.ZodObject }[]
  source?: OperationSource
  resources?: Resource[]
  prompts?: Prompt[]
  /** Its lines of the MCP server's instructions. */
  instructions?: string
  /** Sees each call as it ends, before the caller does. It must be quick. */
  observe?(call: CallRecord, scope: Scope): void
}
