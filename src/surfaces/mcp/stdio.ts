import { once } from 'node:events'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { localCaller } from '../../core/caller.ts'
import type { Runtime } from '../../core/runtime.ts'
import { createServer, type Offer } from './server.ts'

/** Serves one host until it closes the pipe or ends the process. */
export async function serveOverStdio(runtime: Runtime, offer: Offer): Promise<void> {
  const caller = localCaller('agent', 'mcp')
  const served = serveStdio(() => createServer(runtime, caller, offer), {
    onerror: (error) => console.error(error.message),
  })
  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')])
  await served.close()
}
