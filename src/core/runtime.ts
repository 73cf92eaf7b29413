import { z } from 'zod'
import type { CallRecord, Capability } from './capability.ts'
import { asFlowjigError, FlowjigError, GuardError } from './errors.ts'
import type { Call, Context, Grant, InputOf, Operation, OutputOf } from './operation.ts'
import { checkReach, checkRole, mayCall, seekApproval } from './permission.ts'
import { type Options, type Scope, Services } from './services.ts'

/** Thrown by `Call.ask` where the answer comes with a repeat of the call. It passes through `invoke` untouched. */
export class AnswerNeeded extends Error {}

interface Setup {
  capabilities: Capability[]
  options: Options
  granted(scope: Scope): readonly Grant[]
}

/** Runs operations. Every surface holds one, and every call goes through its `invoke`. */
export class Runtime {
  readonly capabilities: Capability[]
  readonly operations: Map<string, Operation>
  readonly #services: Services
  readonly #granted: Setup['granted']

  constructor({ capabilities, options, granted }: Setup) {
    this.capabilities = capabilities
    this.operations = new Map(capabilities.flatMap((each) => each.operations).map((each) => [each.name, each]))
    this.#services = new Services(options)
    this.#granted = granted
  }

  /** Checks permission, validates, asks the person where that is due, runs, reports the call and maps errors. */
  invoke<O extends Operation>(operation: O, input: InputOf<O>, call: Call): Promise<OutputOf<O>>
  invoke(name: string, input: unknown, call: Call): Promise<unknown>
  invoke(target: Operation | string, input: unknown, call: Call): Promise<unknown> {
    return this.#invoke(target, input, call, false)
  }

  /** The operations that this caller may use, those from sources included. */
  async list(call: Call): Promise<Operation[]> {
    const context = this.context(call)
    const found = await Promise.all(this.capabilities.map(({ source }) => source?.list(context) ?? []))
    return [...this.operations.values(), ...found.flat()].filter((operation) => mayCall(call.caller, operation))
  }

  context(call: Call): Context {
    const context: Context = {
      ...this.#services.scope(call.caller.workspace),
      caller: call.caller,
      signal: call.signal,
      roots: call.roots,
      progress: call.progress ?? (() => {}),
      invoke: (target: Operation | string, input: unknown, changes?: Partial<Call>) =>
        this.#invoke(target, input, { ...call, ...changes }, true),
      find: (name) => this.#find(name, context),
    }
    return context
  }

  close(): Promise<void> {
    return this.#services.close()
  }

  async #find(name: string, context: Context): Promise<Operation | undefined> {
    let found = this.operations.get(name)
    for (const { source } of this.capabilities) if (!found && source) found = await source.find(name, context)
    return found
  }

  async #invoke(target: Operation | string, input: unknown, call: Call, nested: boolean): Promise<unknown> {
    const context = this.context(call)
    const operation = typeof target === 'string' ? await context.find(target) : target
    if (!operation) throw new FlowjigError('not-found', `There is no tool or operation named ${target}.`)

    const { caller } = call
    const startedAt = Date.now()
    const start = performance.now()
    let ending: Pick<CallRecord, 'output' | 'error'>
    try {
      checkRole(caller, operation)
      const parsed = operation.input.safeParse(input ?? {})
      if (!parsed.success) throw new GuardError(`Wrong input for ${operation.name}:\n${z.prettifyError(parsed.error)}`)
      checkReach(caller, operation, parsed.data)
      if (caller.kind === 'agent' && operation.approval) {
        const approval = await operation.approval(parsed.data, context)
        if (approval) await seekApproval(approval, operation, call, this.#granted(context))
      }
      ending = { output: await operation.handler(parsed.data, context) }
    } catch (error) {
      if (error instanceof AnswerNeeded) throw error
      ending = { error: asFlowjigError(error) }
    }
    const record = { operation, caller, input, nested, startedAt, ms: performance.now() - start, ...ending }
    for (const { observe } of this.capabilities) observe?.(record, context)
    if (ending.error) throw ending.error
    return ending.output
  }
}
