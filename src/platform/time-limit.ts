/**
 * A signal that aborts with `outer`, or after this long. AbortSignal.timeout will not do: on Node 20, one that only
 * AbortSignal.any holds is collected as garbage and never fires.
 */
export function timeLimit(ms: number, outer?: AbortSignal): AbortSignal {
  const late = new AbortController()
  setTimeout(() => late.abort(new Error(`No answer came in ${ms / 1000} s.`)), ms).unref()
  return outer ? AbortSignal.any([late.signal, outer]) : late.signal
}
