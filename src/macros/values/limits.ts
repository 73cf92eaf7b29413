import { createContext, Script } from 'node:vm'
import { FlowjigError } from '../../core/errors.ts'

const maxMs = 2000

export const maxValueLength = 32 * 2 ** 20

const callWork = new Script('work()')
const holder = createContext({ work: undefined })

/**
 * Neither library bounds its own time: one Jinja filter or one JSONPath `match()` can run for hours.
 * V8's watchdog can stop both. It is used for that alone, and no macro's text is ever run as JavaScript.
 */
export function inTime<T>(work: () => T): T {
  holder.work = work
  try {
    return callWork.runInContext(holder, { timeout: maxMs })
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    throw new FlowjigError('limit', `It took over ${maxMs / 1000} s to work out.`)
  } finally {
    holder.work = undefined
  }
}

export const tooLarge = () => new FlowjigError('limit', 'It gives too large a value.')

/** References copy nothing, so a loop could double a value in each iteration at no cost until it is stored. */
export function withinSize<T>(value: T): T {
  if ((JSON.stringify(value)?.length ?? 0) > maxValueLength) throw tooLarge()
  return value
}
