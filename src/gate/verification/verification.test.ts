import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { gated, git, repository } from '../../../test/gate.ts'
import { app, cli, cliPath, folder } from '../../../test/harness.ts'
import { verificationFor } from './commands.ts'
import { changedBetween, changedSince, snapshot } from './tree.ts'

const scripts = (scripts, more = {}) => JSON.stringify({ scripts, ...more })

test.each([
  [{ 'package.json': scripts({ test: 'vitest', lint: 'biome', build: 'tsc' }) }, ['npm run lint', 'npm test']],
  [
    { 'package.json': `\uFEFF${scripts({ test: 'echo "Error: no test specified"', build: 'tsc' })}` },
    ['npm run build'],
  ],
  [{ 'package.json': scripts({ test: 'x' }), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  [{ 'package.json': scripts({ test: 'x' }, { packageManager: 'bun@1.2.0' }) }, ['bun run test']],
  [
    { 'pyproject.toml': '[tool.ruff]\r\n[tool.pytest.ini_options]', 'uv.lock': '' },
    ['uv run ruff check .', 'uv run pytest'],
  ],
  [{ 'setup.py': '', 'tests/test_a.py': '' }, [expect.stringMatching(/^python3? -m unittest discover -s tests$/)]],
  [{ 'go.mod': '', 'Cargo.toml': '' }, ['go vet ./...', 'go test ./...', 'cargo test']],
  [{ Makefile: 'check := 1\ntest: build\n\tgo test', 'go.mod': '' }, ['make test']],
  [{ 'flowjig.json': '{"gate":{"verify":["./ci"]}}', 'go.mod': '' }, ['./ci']],
  [{ 'notes.md': '' }, []],
])('the files %o call for %o', (files, commands) => {
  expect(verificationFor(folder(files)).commands).toEqual(commands)
})

test.each([
  ['{"gate":{"verfy":[]}}', 'verfy'],
  ['{"version":2}', 'newer Flowjig'],
  ['{"gate":', 'not valid JSON'],
])('flowjig.json as %s is refused', (text, cause) => {
  expect(() => verificationFor(folder({ 'flowjig.json': text }))).toThrow(cause)
})

describe('a tree', () => {
  const name = fc.constantFrom('a.txt', 'sub/b c.txt', '文 "d".txt')
  const step = fc.oneof(
    fc.tuple(name, fc.constantFrom('one', 'two', undefined)),
    fc.constantFrom('add -A', 'commit --allow-empty -m Next', 'rm -r --cached --ignore-unmatch -f .'),
  )

  test.each(['', 'package'])('differs in exactly the files whose content differs, in the folder “%s”', (place) => {
    const property = fc.property(
      fc.array(step, { maxLength: 5 }),
      fc.array(step, { maxLength: 5 }),
      (first, second) => {
        const root = repository({ [join(place, 'a.txt')]: 'one' })
        const project = join(root, place)
        const content = { 'a.txt': 'one' }
        const play = (steps) => {
          for (const each of steps) {
            if (typeof each === 'string') {
              git(root, ...each.split(' '))
              continue
            }
            const [file, text] = each
            content[file] = text
            mkdirSync(dirname(join(project, file)), { recursive: true })
            if (text) writeFileSync(join(project, file), text)
            else rmSync(join(project, file), { force: true })
          }
          return [snapshot(project), { ...content }]
        }
        const [[before, was], [after, is]] = [play(first), play(second)]
        expect(changedBetween(project, before, after)).toEqual(
          Object.keys(is)
            .filter((file) => is[file] !== was[file])
            .sort(),
        )
      },
    )
    fc.assert(property, { numRuns: 25 })
  })

  test('is the same after its first commit, with converted line ends and links', () => {
    const project = realpathSync(folder({ 'a.txt': 'one\r\n', '.gitattributes': '* text', '.gitignore': '*.log' }))
    symlinkSync('a.txt', join(project, 'link'))
    git(project, 'init')
    const tree = snapshot(project)
    git(project, 'add', '.')
    git(project, 'commit', '-m', 'First')
    writeFileSync(join(project, 'run.log'), 'ignored')
    expect(changedSince(project, tree)).toEqual([])
  })

  test('sees into a repository within it', () => {
    const project = repository({})
    git(project, 'clone', repository({ 'a.txt': 'one' }), 'inner')
    const tree = snapshot(project)
    git(project, 'add', '.')
    git(project, 'commit', '-m', 'Nest')
    expect(changedSince(project, tree)).toEqual([])
    writeFileSync(join(project, 'inner/a.txt'), 'two')
    expect(changedSince(project, tree)).toEqual(['inner'])
  })

  test.each([
    ['outside git', () => realpathSync(folder({ 'a.txt': 'one', 'node_modules/b': '' }))],
    [
      'that git ignores',
      () => join(repository({ '.gitignore': 'own', 'own/a.txt': 'one', 'own/node_modules/b': '' }), 'own'),
    ],
  ])('%s is compared file by file', (_, make) => {
    const project = make()
    const tree = snapshot(project)
    for (const file of ['a.txt', 'node_modules/b', 'flowjig.db-wal']) writeFileSync(join(project, file), 'two')
    expect(changedSince(project, tree)).toEqual(['a.txt'])
  })
})

describe('a command', () => {
  function checking(script, settings = {}) {
    const gate = { verify: ['node run.cjs'], ...settings }
    const project = repository({ 'flowjig.json': JSON.stringify({ gate }), 'run.cjs': script, '.gitignore': 'pid' })
    const { context } = app()
    return { project, run: (call) => context.invoke('gate_check', { project }, call) }
  }
  const withChild = `const { pid } = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 9e4)'], { stdio: 'inherit' })
    require('fs').writeFileSync('pid', String(pid))`
  const hasEnded = (project) => () =>
    expect(() => process.kill(Number(readFileSync(join(project, 'pid'), 'utf8')), 0)).toThrow('ESRCH')

  test('fails when it runs out of time', async () => {
    const { run } = checking('setTimeout(() => {}, 9e4)', { timeoutSeconds: 0.3 })
    expect(await run()).toMatchObject({ passed: false, results: [{ timedOut: true }] })
  })

  test('is ended, with all that it started, when the call is cancelled', async () => {
    const { run, project } = checking(withChild)
    const cancel = new AbortController()
    const running = run({ signal: cancel.signal })
    await vi.waitFor(() => expect(readFileSync(join(project, 'pid'), 'utf8')).not.toBe(''), { timeout: 30_000 })
    cancel.abort(new Error('Cancelled.'))
    await expect(running).rejects.toThrow('Cancelled.')
    await vi.waitFor(hasEnded(project), { timeout: 30_000 })
  })

  test('does not hang on a server that it leaves behind', async () => {
    expect((await checking(`${withChild}; process.exit()`).run()).passed).toBe(true)
  })

  test('keeps the start and the end of its output, without secrets', async () => {
    vi.stubEnv('SHOP_PASSWORD', 'correct-horse')
    vi.stubEnv('OLDPWD', '/srv/shop')
    onTestFinished(() => void vi.unstubAllEnvs())
    const script = `console.log('first /srv/shop', 'x '.repeat(5e6), process.env.SHOP_PASSWORD, 'last'); process.exitCode = 3`
    const [{ output, exitCode }] = (await checking(script).run()).results
    expect([exitCode, output.length < 4100]).toEqual([3, true])
    expect(output).toMatch(/^first \/srv\/shop.*cut from.*\[redacted\] last$/s)
  })

  test('may write its own report, but an edit during the run fails it', async () => {
    expect((await checking(`require('fs').writeFileSync('report', '' + Math.random())`).run()).passed).toBe(true)
    const edited = await checking(`require('fs').writeFileSync('edit-' + Math.random(), '')`).run()
    expect(edited).toMatchObject({ passed: false, unsettled: [expect.stringMatching(/^edit-/)] })
  })

  test('is not started by an agent without the person', async () => {
    const { project } = checking(`require('fs').writeFileSync('pid', '')`)
    await expect(app().invoke('gate_check', { project }, { kind: 'agent' })).rejects.toMatchObject({ code: 'denied' })
    expect(existsSync(join(project, 'pid'))).toBe(false)
  })
})

describe('gate check', () => {
  test('holds a commit back from a git hook', () => {
    const { project, write } = gated()
    const hook = `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" gate check`
    writeFileSync(join(project, '.git/hooks/pre-commit'), hook, { mode: 0o755 })
    write('greeting.txt', 'hi')
    expect(() => git(project, 'commit', '-am', 'Greet')).toThrow('FAILED: node check.cjs')
    write('greeting.txt', 'hello')
    expect(git(project, 'commit', '-am', 'Greet')).toContain('Greet')
  })

  test('fails where there is nothing to run', async () => {
    expect(await cli(['gate', 'check'], { cwd: folder() })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('flowjig.json'),
    })
  })
})
