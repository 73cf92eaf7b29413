import { setMaxListeners } from 'node:events'
import { z } from 'zod'
import type { Capability, OperationSource } from './capability.ts'
import { asFlowjigError, FlowjigError, GuardError, messageOf } from './errors.ts'
import type { Call, Context, Grant, InputOf, Operation, OutputOf } from './operation.ts'
import { checkReach, checkRole, mayCall, seekApproval } from './permission.ts'
import { type Options, type Scope, Services, service, warnOnce } from './services.ts'

/** The calls that callers of this workspace are waiting for. */
export const activity = service(() => ({ inFlight: 0 }))

interface Setup {
  capabilities: Capability[]
  options: Options
  granted(scope: Scope): readonly Grant[]
}

/** Runs operations. Every surface holds one, and every call goes through its `invoke`. */
export class Runtime {
  readonly capabilities: Capability[]
  readonly operations: Map<string, Operation>
  readonly #sources: OperationSource[]
  readonly #observers: NonNullable<Capability['observe']>[]
  readonly #services: Services
  readonly #granted: Setup['granted']

  constructor({ capabilities, options, granted }: Setup) {
    this.capabilities = capabilities
    this.operations = new Map(capabilities.flatMap((each) => each.operations).map((each) => [each.name, each]))
    this.#sources = capabilities.flatMap(({ source }) => source ?? [])
    this.#observers = capabilities.flatMap(({ observe }) => observe ?? [])
    this.#services = new Services(options)
    this.#granted = granted
  }

  /** Checks permission, validates, asks the person where that is due, runs, reports the call and maps errors. */
  invoke<O extends Operation>(operation: O, input: InputOf<O>, call: Call): Promise<OutputOf<O>>
  invoke(name: string, input: unknown, call: Call): Promise<unknown>
  invoke(target: Operation | string, input: unknown, call: Call): Promise<unknown> {
    return this.#invoke(target, input, call)
  }

  /** The operations that this caller may use, those from sources included. */
  async list(call: Call): Promise<Operation[]> {
    const context = this.context(call)
    const found = await Promise.all(this.#sources.map((source) => source.list(context)))
    const byName = new Map(this.operations)
    for (const operation of found.flat()) if (!byName.has(operation.name)) byName.set(operation.name, operation)
    return [...byName.values()].filter((operation) => mayCall(call.caller, operation))
  }

  /** A workspace's services, for a surface's own use. */
  scope(workspace: string): Scope {
    return this.#services.scope(workspace)
  }

  context(call: Call, secrets: string[] = []): Context {
    const { workspace, options, use, onClose } = this.scope(call.caller.workspace)
    const context: Context = {
      workspace,
      options,
      use,
      onClose,
      caller: call.caller,
      signal: call.signal,
      roots: call.roots,
      host: call.host,
      meta: call.meta,
      progress: call.progress ?? (() => {}),
      invoke: (target: Operation | string, input: unknown, changes?: Partial<Call>) =>
        this.#invoke(target, input, { ...call, meta: undefined, ...changes }, secrets),
      conceal: (more) => void secrets.push(...more.filter((secret) => secret && !secrets.includes(secret))),
      find: (name) => this.#find(name, context),
    }
    return context
  }

  close(): Promise<void> {
    return this.#services.close()
  }

  async #find(name: string, context: Context): Promise<Operation | undefined> {
    let found = this.operations.get(name)
    for (const source of this.#sources) found ??= await source.find(name, context)
    return found
  }

  async #invoke(target: Operation | string, input: unknown, call: Call, outerSecrets?: string[]): Promise<unknown> {
    const nested = outerSecrets !== undefined
    const secrets = outerSecrets ?? []
    const context = this.context(call, secrets)
    const operation = typeof target === 'string' ? await context.find(target) : target
    if (!operation) throw new FlowjigError('not-found', `There is no tool or operation named ${target}.`)

    // Any number of nested calls may run side by side, each listening to the one signal.
    if (nested && call.signal) setMaxListeners(0, call.signal)
    const { caller } = call
    const startedAt = Date.now()
    const start = performance.now()
    let output: unknown
    let error: FlowjigError | undefined
    const calls = context.use(activity)
    if (!nested) calls.inFlight++
    try {
      checkRole(caller, operation)
      const parsed = operation.input.safeParse(input ?? {})
      if (!parsed.success) throw new GuardError(`Wrong input for ${operation.name}:\n${z.prettifyError(parsed.error)}`)
      checkReach(caller, operation, parsed.data)
      if (operation.approval)
        await seekApproval(operation, parsed.data, context, call.ask, () => this.#granted(context))
      output = await operation.handler(parsed.data, context)
    } catch (thrown) {
      error = asFlowjigError(thrown)
    }
    if (!nested) calls.inFlight--
    const record = {
      operation,
      caller,
      input,
      secrets,
      nested,
      startedAt,
      ms: performance.now() - start,
      output,
      error,
    }
    for (const observe of this.#observers) {
      try {
        const seen = observe(record, context)
        if (seen) await seen
      } catch (thrown) {
        // The call has had its effect, so its caller must still get the result.
        if (messageOf(thrown) === error?.message) continue
        warnOnce(context, `The call of ${operation.name} could not be recorded`, thrown)
      }
    }
    if (error) throw error
    return output
  }
}
