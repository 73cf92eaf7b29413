import type { z } from 'zod'
import type { Caller } from './caller.ts'
import type { FlowjigError } from './errors.ts'
import type { Payload } from './host.ts'
import type { Context, Operation, Toolset } from './operation.ts'
import type { Scope } from './services.ts'

/** Operations that exist only at run time, such as upstream tools and macros. */
export interface OperationSource {
  list(context: Context): Promise<Operation[]>
  find(name: string, context: Context): Promise<Operation | undefined>
}

export type DocumentList = 'resources' | 'resourceTemplates' | 'prompts'

/** Resources and prompts that live elsewhere, in MCP's own shapes. Each goes through `context.invoke`. */
interface DocumentSource {
  list(list: DocumentList, context: Context): Promise<Payload[]>
  /** Answers a read, a prompt or a completion, or gives undefined if that is not its own. */
  answer(method: string, params: Payload, context: Context): Promise<Payload | undefined>
  /** Reports the resource's updates through `changes` until `context.signal` aborts. */
  subscribe(uri: string, context: Context): Promise<void>
}

/** A call that has ended. */
export interface CallRecord {
  operation: Operation
  caller: Caller
  input: unknown
  output?: unknown
  error?: FlowjigError
  /** What `context.conceal` was given. */
  secrets: readonly string[]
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
  read(variables: Record<string, string>, context: Context): Promise<string | Contents>
}

/** For a resource whose type varies, or that is no text. `blob` is base64. */
export type Contents = { mimeType?: string } & ({ text: string } | { blob: string })

export interface Prompt {
  name: string
  description: string
  arguments?: { name: string; description: string; required?: boolean }[]
  text(args: Record<string, string>, context: Context): Promise<string> | string
}

export interface Extension {
  /** Such as `io.modelcontextprotocol/skills`. */
  name: string
  settings?: Record<string, string | number | boolean>
  /** Each answers through `context.invoke`. A `usage` or `not-found` error becomes MCP's "invalid params". */
  methods: Record<string, (params: Payload, context: Context) => Promise<Payload>>
}

/** All that one part of Flowjig offers to the surfaces. */
export interface Capability {
  /** Its resources, prompts and instructions are served while this toolset is on. */
  toolset: Toolset
  operations: Operation[]
  settings?: { schema: z.ZodObject }[]
  source?: OperationSource
  documents?: DocumentSource
  resources?: Resource[]
  prompts?: Prompt[]
  /** Additions to MCP: the capability to declare under `extensions`, and its methods. */
  extensions?: Extension[]
  /** Its lines of the MCP server's instructions. */
  instructions?: string
  /** Sees each call as it ends, before the caller does. A promise is waited for, so give one only when it is needed. */
  observe?(call: CallRecord, scope: Scope): void | Promise<void>
}
