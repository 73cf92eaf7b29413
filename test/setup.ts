import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll } from 'vitest'

fc.configureGlobal({ seed: 20270102, numRuns: 100 })

// No test sees the developer's keys, settings or data. The download cache alone is shared between runs.
for (const name of Object.keys(process.env)) {
  if (/^(FLOWJIG_(?!CACHE$|TEST_)|N8N_|ANTHROPIC_|OPENAI_)/.test(name)) delete process.env[name]
}
const scratch = mkdtempSync(join(tmpdir(), 'flowjig-test-'))
process.env.FLOWJIG_TEST_SCRATCH = scratch
process.env.FLOWJIG_SKILL_SOURCES = 'project,bundled'
process.env.FLOWJIG_HOME = join(scratch, 'home')
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))
