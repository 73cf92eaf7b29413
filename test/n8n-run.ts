import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Gives the run one home for a local n8n. The first test file that needs it starts it, and it is stopped here. */
export default function setup(project) {
  const home = mkdtempSync(join(tmpdir(), 'flowjig-test-n8n-'))
  project.provide('n8nHome', home)
  return async () => {
    if (existsSync(join(home, 'n8n'))) {
      const { createRuntime } = await import('../src/app/app.ts')
      const { localCaller } = await import('../src/core/caller.ts')
      const runtime = createRuntime({ home })
      await runtime.invoke('local_stop', {}, { caller: localCaller('person', 'test') })
      await runtime.close()
    }
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }
}
