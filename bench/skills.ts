import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { bundled, cold, declined, learned } from './skills/accuracy.ts'
import { longRequests, requestsIn, toolE } from './skills/sets.ts'
import { speed } from './skills/speed.ts'

const { values, positionals } = parseArgs({ options: { 'kilo-kit': { type: 'string' } }, allowPositionals: true })
const [part, first, second, ...libraries] = positionals
const kilo = values['kilo-kit']
const coding = fileURLToPath(new URL('skills/requests.jsonl', import.meta.url))
const scratch = mkdtempSync(join(tmpdir(), 'flowjig-bench-'))

try {
  if (part === 'toole' && first) {
    await cold(scratch, toolE(first), kilo)
    await declined(
      scratch,
      toolE(first).requests.filter(({ heldOut }) => heldOut),
    )
    await learned(scratch, toolE(first))
  } else if (part === 'long' && first && second) {
    await cold(scratch, longRequests(first, second, libraries), kilo)
  } else if (part === 'bundled') {
    await bundled(scratch, requestsIn(first ?? coding))
    await declined(scratch, requestsIn(first ?? coding))
  } else if (part === 'speed' && first && second) {
    const { skills, requests } = longRequests(first, second, libraries)
    const tasks = requests.map(({ query }) => query)
    const opening = (length: number) => tasks.map((task) => task.slice(0, length))
    await speed(
      scratch,
      skills,
      { 'a sentence': opening(120), 'a paragraph': opening(600), 'a whole task': tasks },
      kilo,
    )
  } else {
    console.error(`Usage: npm run bench -- skills PART [--kilo-kit CHECKOUT]
  toole FOLDER
  long SWE-SKILLS-BENCH SKILLSBENCH [LIBRARY…]
  bundled [REQUESTS.jsonl]
  speed SWE-SKILLS-BENCH SKILLSBENCH [LIBRARY…]`)
    process.exitCode = 2
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
