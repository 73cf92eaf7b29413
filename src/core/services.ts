import { defaultWorkspace, workspaceName } from './caller.ts'
import { GuardError, messageOf } from './errors.ts'

export type Logger = Record<
  'debug' | 'info' | 'warn' | 'error',
  (message: string, meta?: Record<string, unknown>) => void
>

/** What a program passed in. Any setting may stand here, and outranks the environment and config.json. */
export type Options = { logger?: Logger } & Record<string, unknown>

/** One workspace's view of the services. */
export interface Scope {
  readonly workspace: string
  readonly options: Options
  use<T>(service: Service<T>): T
  /** Runs when Flowjig closes, latest first. */
  onClose(close: () => unknown): void
}

/** For trouble that no caller can be told of. */
export const warn = ({ options }: Scope, message: string): void => (options.logger ?? console).warn(message)

export interface Service<T> {
  create(scope: Scope): T
  shared?: boolean
}

/** Something built on first use and then kept: one for each workspace or, if `shared`, one for all. */
export const service = <T>(create: (scope: Scope) => T, options?: { shared: boolean }): Service<T> => ({
  create,
  ...options,
})

const lastWarning = service(() => ({ cause: '' }))

/** For trouble that lasts, such as a full disk, and that one call after another runs into. */
export function warnOnce(scope: Scope, consequence: string, error: unknown): void {
  const [cause, last] = [messageOf(error), scope.use(lastWarning)]
  if (cause !== last.cause) warn(scope, `${consequence}: ${cause}`)
  last.cause = cause
}

export class Services {
  readonly #options: Options
  readonly #scopes = new Map<string, Scope>()
  readonly #closers: (() => unknown)[] = []

  constructor(options: Options) {
    this.#options = options
  }

  scope(workspace: string): Scope {
    const scope = this.#scopes.get(workspace) ?? this.#open(workspace)
    this.#scopes.set(workspace, scope)
    return scope
  }

  async close(): Promise<void> {
    const failures: unknown[] = []
    for (let close = this.#closers.pop(); close; close = this.#closers.pop()) {
      await Promise.resolve()
        .then(close)
        .catch((error) => failures.push(error))
    }
    this.#scopes.clear()
    if (failures.length > 0) throw failures[0]
  }

  #open(workspace: string): Scope {
    if (!workspaceName.test(workspace)) {
      throw new GuardError(`"${workspace}" cannot name a workspace. Use up to 40 small letters, digits and hyphens.`)
    }
    const built = new Map<Service<unknown>, unknown>()
    const scope: Scope = {
      workspace,
      options: this.#options,
      onClose: (close) => void this.#closers.push(close),
      use: <T>(wanted: Service<T>): T => {
        if (wanted.shared && workspace !== defaultWorkspace) return this.scope(defaultWorkspace).use(wanted)
        if (built.has(wanted)) return built.get(wanted) as T
        const value = wanted.create(scope)
        built.set(wanted, value)
        // A start that failed, such as a download, is tried again on the next use.
        if (value instanceof Promise) value.catch(() => built.delete(wanted))
        return value
      },
    }
    return scope
  }
}
