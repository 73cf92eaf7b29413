import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { compileFunction } from 'node:vm'
import type { Environment } from 'minijinja-js'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { service } from '../../core/services.ts'
import { filters } from './filters.ts'
import { inTime, maxValueLength, tooLarge } from './limits.ts'

const require = createRequire(import.meta.url)

/** MiniJinja's memory section, one memory of 18 pages, and the same with a maximum of 4,096 pages: 256 MiB. */
const unbounded = Buffer.from([5, 3, 1, 0, 18])
const bounded = Buffer.from([5, 5, 1, 1, 18, 0x80, 0x20])

function withBoundedMemory(path: string): Buffer {
  const wasm = readFileSync(path)
  const at = wasm.indexOf(unbounded)
  if (at < 0) throw new FlowjigError('unavailable', 'This version of minijinja-js is not the one that Flowjig needs.')
  return Buffer.concat([wasm.subarray(0, at), bounded, wasm.subarray(at + unbounded.length)])
}

/** Loads the library anew each time, because an instance that was stopped or ran out of memory is beyond use. */
function loadEnvironment(): Environment {
  const path = require.resolve('minijinja-js')
  const module = { exports: {} as { Environment: typeof Environment } }
  const load = compileFunction(readFileSync(path, 'utf8'), ['module', 'require', '__dirname', 'console'])
  const boundedRequire = (name: string) => (name === 'fs' ? { readFileSync: withBoundedMemory } : require(name))
  load(module, boundedRequire, dirname(path), { error() {} })
  return new module.exports.Environment()
}

export class Jinja {
  #environment?: Environment
  #filterError?: unknown

  /** Throws on a syntax error. */
  check(source: string): void {
    this.#use((environment) => environment.addTemplate('checked', source))
  }

  render(source: string, context: unknown): string {
    const text = this.#use((environment) => environment.renderStr(source, context))
    if (text.length > maxValueLength) throw tooLarge()
    return text
  }

  #use<T>(work: (environment: Environment) => T): T {
    this.#environment ??= this.#create()
    const environment = this.#environment
    this.#filterError = undefined
    try {
      const result = inTime(() => work(environment))
      if (!this.#filterError) return result
    } catch (error) {
      const stopped = error instanceof FlowjigError
      if (stopped || error instanceof RangeError || (error as Error).name === 'RuntimeError') {
        this.#environment = undefined
        throw stopped ? error : tooLarge()
      }
      // The rest of MiniJinja's message prints the variables, which may be secret.
      const [reason = ''] = messageOf(error).split('\n')
      this.#filterError ??= new FlowjigError('invalid', reason.replace(/ \(in .*\)$/, ''))
    }
    throw this.#filterError
  }

  #create(): Environment {
    const environment = Object.assign(loadEnvironment(), {
      undefinedBehavior: 'strict',
      trimBlocks: true,
      lstripBlocks: true,
      keepTrailingNewline: true,
    })
    environment.enablePyCompat()
    for (const [name, filter] of filters) {
      // A filter that throws would abort the instance.
      environment.addFilter(name, (value: unknown, ...args: never[]) => {
        try {
          return filter(value, ...args)
        } catch (error) {
          this.#filterError ??= error
        }
      })
    }
    return environment
  }
}

export const jinja = service(() => new Jinja(), { shared: true })
