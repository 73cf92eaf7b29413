import type { z } from 'zod'
import type { Caller, Role } from './caller.ts'
import type { Host, Payload } from './host.ts'
import type { Scope } from './services.ts'
import type { ToolListing, ToolResult } from './tool.ts'

export const toolsets = ['workflows', 'macros', 'skills', 'gate', 'admin'] as const
export type Toolset = (typeof toolsets)[number]

/** What a person can allow agents for good, with the `allow` setting. */
export const grants = ['activate', 'delete', 'real-nodes'] as const
export type Grant = (typeof grants)[number]

export interface Approval {
  /** Shown to the person. It spells out all that a yes agrees to. */
  question: string
  /** Without a grant, only the person's own yes will do, each time. */
  grant?: Grant
}

/** What a surface knows about one call. */
export interface Call {
  caller: Caller
  signal?: AbortSignal
  progress?(message: string): void
  /** Puts a question to the person behind an agent. */
  ask?(question: string): Promise<boolean>
  /** The folders that an MCP host on this machine has open, if it tells. */
  roots?(): Promise<string[]>
  host?: Host
  /** The `_meta` of the host's request. Nested calls do not inherit it. */
  meta?: Payload
}

export interface Context extends Scope, Omit<Call, 'ask'> {
  progress(message: string): void
  /** Keeps these texts out of the audit trail, for this call and those nested in it or around it. */
  conceal(secrets: string[]): void
  /** Calls another operation as the same caller, through the same checks. */
  invoke<O extends Operation>(operation: O, input: InputOf<O>, call?: Partial<Call>): Promise<OutputOf<O>>
  invoke(name: string, input: unknown, call?: Partial<Call>): Promise<unknown>
  /** The operation of that name, declared or from a source. */
  find(name: string): Promise<Operation | undefined>
}

interface Command {
  /** The words after `flowjig`, then the input fields that are positional: `node search <query...>`. */
  usage: string
  /** A whole command line, shown in the help. */
  example: string
  /** Asks at a real terminal although it was typed, so that an agent's shell cannot stand in for the person. */
  confirm?: boolean
}

export interface Operation<
  In extends z.ZodType = z.ZodType,
  Out extends z.ZodType = z.ZodType,
  Name extends string = string,
> {
  name: Name
  description: string
  input: In
  output: Out
  effect: 'read' | 'write' | 'destructive'
  /** The toolset that offers it over MCP. Without one it is no tool. */
  toolset?: Toolset
  /** Whether the tool list shows it now. It can be called either way. */
  listed?(scope: Scope): boolean
  /** The tool that this call only names. Over MCP, that tool is called in its place. */
  standsFor?(input: z.output<In>): { name: string; arguments?: Payload }
  /** Its own MCP listing, in place of one made from `input`. Its output is then a tool result: see `rawTool`. */
  tool?: ToolListing
  /** Where a proxied tool lives, and its name there. */
  origin?: { upstream: string; tool: string }
  commands?: Command[]
  /** The least role that may call it: by default `viewer` to read and `editor` for the rest. */
  role?: Role
  /** Whether this call reads this machine's files by path or starts a command on it. */
  local?(input: z.output<In>): boolean
  /** The workspace that this call names, if it can name one. A remote caller has only its own. */
  workspace?(input: z.output<In>): string | undefined
  /** What a person must agree to before an agent makes this call. */
  approval?(input: z.output<In>, context: Context): Approval | undefined | Promise<Approval | undefined>
  handler(input: z.output<In>, context: Context): Promise<z.output<Out>> | z.output<Out>
  /** The output as a person or a model reads it. Without this it is shown as JSON. */
  text?(output: z.output<Out>): string
  /** Whether the output holds findings or a failure, which is exit status 1. */
  failed?(output: z.output<Out>): boolean
  /** Images, audio and resources that follow the text over MCP. */
  content?(output: z.output<Out>): ToolResult['content']
  /** Whether MCP marks the result as an error. Findings are not one. */
  isError?(output: z.output<Out>): boolean
}

export type InputOf<O extends Operation> = z.input<O['input']>
export type OutputOf<O extends Operation> = z.output<O['output']>

/** Declarations load at start-up, so a handler imports anything heavy when it runs. */
export const operation = <In extends z.ZodType, Out extends z.ZodType, const Name extends string>(
  declared: Operation<In, Out, Name>,
) => declared

export const present = (operation: Operation, output: unknown, indent?: number): string =>
  operation.text?.(output) ?? JSON.stringify(output, null, indent)
