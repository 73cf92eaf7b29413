import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { referencePages } from '../../scripts/reference/pages.ts'
import { FlowjigError, GuardError } from '../../src/core/errors.ts'
import { Runtime } from '../../src/core/runtime.ts'
import { run } from '../../src/surfaces/cli/program.ts'
import { commandsIn, manual, ownSkills, pageOf, spansOf } from './pages.ts'

vi.mock('../../src/surfaces/mcp/stdio.ts', () => ({ serveOverStdio() {} }))
vi.mock('../../src/surfaces/http/server.ts', () => ({ serveOverHttp() {} }))
vi.mock('../../src/macros/temporal/serve.ts', () => ({ serveWorker() {} }))

/** What the real command line has against these words. It gets as far as checking the input, and runs nothing. */
async function complaint(words: string[]): Promise<string> {
  const heard: string[] = []
  const hear = (text) => heard.push(text) > 0
  vi.spyOn(process.stderr, 'write').mockImplementation(hear)
  vi.spyOn(console, 'error').mockImplementation(hear)
  vi.spyOn(console, 'log').mockReturnValue()
  vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  vi.spyOn(process, 'once').mockReturnValue(process)
  vi.spyOn(Runtime.prototype, 'invoke').mockImplementation(async (operation, input) => {
    const { error } = operation.input.safeParse(input)
    throw error ? new GuardError(z.prettifyError(error)) : new FlowjigError('denied', 'It would have run.')
  })
  const status = await run(['node', 'flowjig', ...words])
  vi.restoreAllMocks()
  const said = heard.join('')
  // A file that an example names, as in `--input @order.json`, is the reader's to write.
  return status === 2 && !said.includes('There is no file') ? said : ''
}

const pages = [...manual, ...ownSkills, ...referencePages().map(([path, text]) => pageOf(path, text))]

test.for(pages.filter(({ commands }) => commands.length > 0))('the command lines of $path parse', async (page) => {
  for (const { line, words } of page.commands) expect.soft(await complaint(words), line).toBe('')
})

test.for(pages)('the commands and flags that the text of $path names exist', async ({ prose }) => {
  const named = spansOf(prose).filter((span) => /^flowjig [a-z-]/.test(span))
  for (const { line, words } of named.flatMap((span) => commandsIn(span.replace(/[<>[\]]/g, '')))) {
    // Arguments are left out or stand for something there.
    expect.soft(await complaint(words), line).not.toMatch(/unknown (command|option)/)
  }
})

test('a wrong command, flag or value is noticed', async () => {
  expect(await complaint(['macro', 'fly'])).toContain('unknown command')
  expect(await complaint(['deploy', '--live'])).toContain('unknown option')
  expect(await complaint(['init', '--client', 'emacs'])).toContain('client')
})
