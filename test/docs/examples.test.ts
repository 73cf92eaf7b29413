import { join } from 'node:path'
import { x } from 'tinyexec'
import { expect, test } from 'vitest'
import { writeFile } from '../../src/platform/files.ts'
import { cli } from '../harness.ts'
import { realN8n } from '../n8n.ts'
import { manual } from './pages.ts'
import { reader } from './reader.ts'

const n8n = await realN8n()

/** Lines that commands.test.ts parses, and that are not run. */
const notRun = {
  'reaches outside': /https?:\/\/|github:| npx | sync-templates(?!.* --from)/,
  'serves until it is stopped': /^flowjig (serve|mcp|worker)\b/,
  'starts an n8n': /^flowjig (demo|local)\b| --local\b/,
  'asks at a terminal': /^flowjig (gate approve|memory (keep|forget))\b/,
  'needs a project with checks': /^flowjig gate check\b/,
}
const runnable = ({ commands }) => commands.filter(({ line }) => !Object.values(notRun).some((why) => why.test(line)))

test.for(manual.filter((page) => runnable(page).length > 0))(
  'the command lines of $path run, in their order',
  { timeout: 300_000 },
  async (page) => {
    const { own, ...place } = await reader(n8n, page)
    for (const { line, words, into } of runnable(page)) {
      const { status, stdout, stderr } = await cli(words.map(own), place)
      expect.soft(status, `${line}\n${stdout}${stderr}`).toBe(0)
      if (into) writeFile(join(place.cwd, into), stdout)
    }
  },
)

// A block that imports nothing goes on from an earlier one, and is no program.
const programs = manual.flatMap((page) =>
  page
    .codeIn('ts')
    .filter((code) => code.includes("from 'flowjig'"))
    .map((code) => ({ ...page, code })),
)

test.for(programs)('a program in $path type-checks and runs', { timeout: 300_000 }, async (page) => {
  const { cwd, env } = await reader(n8n, page)
  writeFile(join(cwd, 'program.mts'), page.code)
  const typeRoots = join(import.meta.dirname, '..', '..', 'node_modules', '@types')
  const flags = ['--strict', '--skipLibCheck', '--module', 'nodenext', '--typeRoots', typeRoots, '--types', 'node']
  const compiled = await x('tsc', ['--ignoreConfig', ...flags, join(cwd, 'program.mts')])
  expect(compiled).toMatchObject({ stdout: '', exitCode: 0 })
  // One that names an address, or starts an n8n, is only compiled.
  if (/https?:\/\/|local: true/.test(page.code)) return
  expect(await x(process.execPath, ['program.mjs'], { nodeOptions: { cwd, env } })).toMatchObject({
    stderr: '',
    exitCode: 0,
  })
})
