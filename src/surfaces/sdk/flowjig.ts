import { randomUUID } from 'node:crypto'
import type { z } from 'zod'
import { callerHere, createRuntime, type Operations, type Settings } from '../../app/app.ts'
import type { Caller } from '../../core/caller.ts'
import { FlowjigError } from '../../core/errors.ts'
import type { Runtime } from '../../core/runtime.ts'
import type { Logger } from '../../core/services.ts'
import type { FileLibrary, NullLibrary } from './library.ts'

export type OperationName = keyof Operations
export type Input<Name extends OperationName> = z.input<Operations[Name]['input']>
export type Output<Name extends OperationName> = z.output<Operations[Name]['output']>
type Rest<Name extends OperationName, Given extends string> = Omit<Input<Name>, Given>

/** Any setting, and where things are. Each outranks its variable and config.json. */
export interface FlowjigOptions extends Omit<Settings, 'library'> {
  /** A NullLibrary by default, so that a program stores nothing unasked. */
  library?: FileLibrary | NullLibrary
  /** The folder of the user's data. */
  home?: string
  /** The folder of what can be downloaded again. */
  cache?: string
  workspace?: string
  /** Silent by default. It also gets progress, as `info`. */
  logger?: Logger
}

export interface CallOptions {
  signal?: AbortSignal
  progress?(message: string): void
}

/** Flowjig in a program, which acts as the person. It opens things as they are needed, and `close` ends them. */
export class Flowjig {
  readonly #runtime: Runtime
  readonly #caller: Caller
  readonly #logger: Logger | undefined
  #closed = false

  constructor(options: FlowjigOptions = {}) {
    this.#runtime = createRuntime({ ...options, library: options.library?.location ?? options.library ?? false })
    this.#caller = { ...callerHere('person', 'sdk', options.workspace), session: randomUUID() }
    this.#logger = options.logger
  }

  /** Any operation by its name, an upstream's tool or a macro's included. */
  call<Name extends OperationName>(name: Name, input?: Input<Name>, options?: CallOptions): Promise<Output<Name>>
  call(name: `${string}__${string}`, input?: object, options?: CallOptions): Promise<unknown>
  async call(name: string, input?: unknown, options?: CallOptions): Promise<unknown> {
    if (this.#closed) throw new FlowjigError('usage', 'This Flowjig is closed. Make a new one.')
    const progress = (message: string) => this.#logger?.info(message)
    return this.#runtime.invoke(name, input, { caller: this.#caller, progress, ...options })
  }

  #method<Name extends OperationName>(name: Name) {
    return (input?: Input<Name>, options?: CallOptions): Promise<Output<Name>> => this.call(name, input, options)
  }

  /** Has a model write a workflow, then checks, repairs, tries and deploys it. */
  build(description: string, options?: Rest<'workflow_build', 'description'>) {
    return this.call('workflow_build', { ...options, description })
  }

  /** Has a model change a deployed workflow. */
  replace(id: string, description: string, options?: Rest<'workflow_replace', 'id' | 'description'>) {
    return this.call('workflow_replace', { ...options, id, description })
  }

  trial(workflow: Input<'workflow_deploy'>['workflow'], options?: Rest<'workflow_trial', 'workflow'>) {
    return this.call('workflow_trial', { ...options, workflow })
  }

  deploy(workflow: Input<'workflow_deploy'>['workflow'], options?: Rest<'workflow_deploy', 'workflow'>) {
    return this.call('workflow_deploy', { ...options, workflow })
  }

  edit(id: string, edits: Input<'workflow_edit'>['edits'], options?: Rest<'workflow_edit', 'id' | 'edits'>) {
    return this.call('workflow_edit', { ...options, id, edits })
  }

  async list(options?: Input<'workflow_list'>) {
    return (await this.call('workflow_list', options)).workflows
  }

  /** The workflow exactly as n8n stores it. */
  get(id: string) {
    return this.call('workflow_export', { id })
  }

  /** Resolves once its triggers are live. */
  activate(id: string) {
    return this.call('workflow_activate', { id })
  }

  deactivate(id: string) {
    return this.call('workflow_deactivate', { id })
  }

  delete(id: string, options: { confirm: true }) {
    return this.call('workflow_delete', { ...options, id })
  }

  async executions(id?: string, options?: Rest<'workflow_executions', 'id'>) {
    return (await this.call('workflow_executions', { ...options, id })).executions
  }

  execution(id: string) {
    return this.call('execution_get', { id })
  }

  async listTags() {
    return (await this.call('tag_list')).tags
  }

  createTag(name: string) {
    return this.call('tag_create', { name })
  }

  /** Takes ids or names, and gives the workflow's tags. */
  async tag(id: string, tags: string[]) {
    return (await this.call('tag_add', { id, tags })).tags
  }

  async untag(id: string, tags: string[]) {
    return (await this.call('tag_remove', { id, tags })).tags
  }

  readonly nodes = { search: this.#method('node_search'), get: this.#method('node_get') }

  readonly library = {
    search: this.#method('workflow_search'),
    list: this.#method('library_list'),
    get: this.#method('library_get'),
    remove: this.#method('library_remove'),
    export: this.#method('library_export'),
    sync: this.#method('library_sync'),
    patterns: this.#method('library_patterns'),
  }

  readonly upstreams = {
    add: this.#method('upstream_add'),
    list: this.#method('upstream_list'),
    check: this.#method('upstream_check'),
    disconnect: this.#method('upstream_disconnect'),
    remove: this.#method('upstream_remove'),
    import: this.#method('upstream_import'),
  }

  readonly macros = {
    record: this.#method('record_start'),
    stop: this.#method('record_stop'),
    create: this.#method('macro_create'),
    list: this.#method('macro_list'),
    get: this.#method('macro_get'),
    validate: this.#method('macro_validate'),
    delete: this.#method('macro_delete'),
    run: this.#method('macro_run'),
  }

  readonly runs = {
    status: this.#method('run_status'),
    cancel: this.#method('run_cancel'),
    resume: this.#method('run_resume'),
    trace: this.#method('run_trace'),
  }

  readonly skills = {
    search: this.#method('skill_search'),
    route: this.#method('skill_route'),
    get: this.#method('skill_get'),
    confirm: this.#method('skill_confirm'),
    validate: this.#method('skill_validate'),
    report: this.#method('skill_report'),
  }

  readonly gate = {
    start: this.#method('gate_start'),
    plan: this.#method('gate_plan'),
    approve: this.#method('gate_approve'),
    status: this.#method('gate_status'),
    verify: this.#method('gate_verify'),
    check: this.#method('gate_check'),
  }

  /** Ends upstream processes and closes the database. */
  close(): Promise<void> {
    this.#closed = true
    return this.#runtime.close()
  }
}
