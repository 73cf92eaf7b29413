import { setMaxListeners } from 'node:events'

/** Stops waiting when the signal aborts. The work itself goes on, for whoever else waits for it. */
export function abortable<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work
  setMaxListeners(0, signal)
  return new Promise((resolve, reject) => {
    const leave = () => reject(signal.reason)
    if (signal.aborted) leave()
    signal.addEventListener('abort', leave)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
  })
}

/** Waits at most this long, and tells whether the work has ended, well or not. */
export function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false)
    const ended = () => {
      clearTimeout(timer)
      resolve(true)
    }
    work.then(ended, ended)
  })
}

/** Runs work with a signal that also aborts after this long. */
export async function withDeadline<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // AbortSignal.any holds its sources weakly, so a signal from AbortSignal.timeout may be collected before it fires.
  const deadline = new AbortController()
  const timer = setTimeout(() => deadline.abort(new Error('Its time ran out.')), ms)
  try {
    return await work(outer ? AbortSignal.any([deadline.signal, outer]) : deadline.signal)
  } finally {
    clearTimeout(timer)
  }
}
