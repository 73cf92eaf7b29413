import type { Runtime } from '../../core/runtime.ts'
import { withTemporal } from './peers.ts'

export const serveWorker = async (runtime: Runtime): Promise<void> =>
  (await withTemporal(() => import('./worker.ts'))).serveAsWorker(runtime)
