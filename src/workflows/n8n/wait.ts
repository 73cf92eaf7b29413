import { setTimeout as sleep } from 'node:timers/promises'

/** Asks again and again, ever more slowly, until there is an answer. It gives undefined when time is up. */
export async function until<T>(
  seconds: number,
  signal: AbortSignal | undefined,
  ask: () => Promise<T | undefined | false>,
): Promise<T | undefined> {
  const start = Date.now()
  for (;;) {
    const answer = await ask()
    if (answer) return answer
    const waited = Date.now() - start
    if (waited > seconds * 1000) return undefined
    await sleep(Math.min(20 + waited / 15, 500), undefined, { signal })
  }
}
