import type { Caller } from '../../core/caller.ts'
import { asFlowjigError, FlowjigError } from '../../core/errors.ts'
import type { Context, Operation } from '../../core/operation.ts'
import { hasRole } from '../../core/permission.ts'
import { textOf } from '../../core/tool.ts'
import type { Step } from '../format.ts'
import { resultOf } from '../values/result.ts'
import type { Entry } from './run.ts'

/** A grant changes the role and nothing else, so approvals and a remote caller's limits still hold. */
export const stepCaller = (caller: Caller, macro: string, granted: boolean): Caller => ({
  ...caller,
  macro,
  role: granted && !hasRole(caller, 'editor') ? 'editor' : caller.role,
})

export const isIdempotent = (step: Step, operation: Operation): boolean =>
  step.idempotent ?? (operation.effect === 'read' || operation.tool?.annotations?.idempotentHint === true)

/** Ends on time even where the operation ignores its signal. */
async function within<T>(ms: number, outer: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController()
  const abort = () => controller.abort(outer.reason)
  outer.addEventListener('abort', abort)
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new FlowjigError('unavailable', `It timed out after ${ms} ms.`)
      reject(error)
      controller.abort(error)
    }, ms)
  })
  try {
    return await Promise.race([late, work(controller.signal)])
  } finally {
    clearTimeout(timer)
    outer.removeEventListener('abort', abort)
  }
}

interface Request {
  step: Step
  operation: Operation
  args: unknown
  caller: Caller
  signal: AbortSignal
}

const quiet = () => {}

/** Makes one attempt, and says how it ended. */
export async function callTool(
  { step, operation, args, caller, signal }: Request,
  context: Context,
): Promise<Pick<Entry, 'status' | 'result' | 'error' | 'final' | 'unsure'>> {
  const invoke = (signal: AbortSignal) => context.invoke(operation, args, { caller, signal, progress: quiet })
  try {
    const output = await (step.timeout_ms ? within(step.timeout_ms, signal, invoke) : invoke(signal))
    const result = resultOf(operation, output)
    if (!operation.failed?.(output)) return { status: 'success', result }
    return { status: 'failed', result, error: textOf(result).slice(0, 1000) || 'The tool reported an error.' }
  } catch (thrown) {
    const { code, message } = asFlowjigError(thrown)
    const final = code === 'usage' || code === 'denied'
    return { status: 'failed', error: message.slice(0, 1000), final, unsure: code === 'unavailable' }
  }
}
