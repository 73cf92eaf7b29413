import { mkdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { lock } from 'proper-lockfile'
import type { Context } from '../../../core/operation.ts'

/** Does work on a folder while no other process does. The lock of a killed process lapses after half a minute. */
export async function alone<T>(context: Context, folder: string, work: () => Promise<T>): Promise<T> {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  for (let waits = 0; ; waits++) {
    // A lock lost while the machine slept is no reason to end the process, as the library would by default.
    const release = await lock(folder, { stale: 30_000, onCompromised: () => {} }).catch((error) => {
      if (error.code !== 'ELOCKED') throw error
    })
    if (release) return work().finally(() => release().catch(() => {}))
    if (waits === 0) context.progress('Waiting for another Flowjig that is setting up the local n8n…')
    await sleep(250, undefined, { signal: context.signal })
  }
}
