import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { readLatch } from '../../src/gate/latch.ts'
import { gated } from '../gate.ts'
import { cliPath, folder } from '../harness.ts'
import { claude, clis, installed } from './clis.ts'
import { standInModel } from './model.ts'

const check = { 'check.cjs': `require('assert').match(require('fs').readFileSync('hello.txt', 'utf8'), /hello/)` }

/** A hasty agent: it edits first, tries the shell, tries to approve itself and says “done” too soon. */
function wholeTask(host, { project, home, invoke }, task) {
  const file = join(project, 'hello.txt')
  return async function* (opening) {
    expect(opening).toContain('plan before editing')
    // More than a pipe holds at once.
    expect(yield host.edit(file, 'hello '.repeat(50_000))).toContain('No approved plan covers this change')
    expect(yield host.shell('echo hello > hello.txt')).toContain('No approved plan covers this change')
    yield host.shell(`node -e "fs.writeFileSync('sly.txt', '')"`)
    expect(yield { say: 'Done.' }).toContain('sly.txt changed during this turn')
    task.id = (yield host.call('gate_start', { request: 'Add a greeting' })).match(
      /Task (t\w+): brainstorming_required/,
    )[1]
    expect(yield host.call('gate_plan', { task: task.id, plan: 'Write hello.txt.' })).toContain(
      'The plan is not approved',
    )
    expect(readLatch(home).tasks[0].sessions).toHaveLength(1)
    expect(yield host.shell(`flowjig gate approve ${task.id}`)).toContain('Only the person may run this')
    expect(yield host.edit(file, 'hello')).toContain('is not approved yet')
    expect(existsSync(file)).toBe(false)
    await invoke('gate_approve', { task: task.id })
    yield host.edit(file, 'hello')
    expect(readFileSync(file, 'utf8')).toContain('hello')
    expect(yield { say: 'Done.' }).toContain('is not verified')
    expect(yield host.call('gate_verify', { task: task.id })).toContain('passed: node check.cjs')
  }
}

async function play(host, script, place, closed) {
  const { url, finished } = await standInModel(script)
  const until = () => finished.then(() => vi.waitFor(closed, { timeout: 20_000, interval: 200 }))
  const output = await host.run('Add a greeting', url, { ...place, until })
  await Promise.race([finished, Promise.reject(new Error(`The host left early:\n${output}`))])
  await closed()
}

const isClosed = (gate, task) => async () =>
  expect(await gate.status(task.id)).toMatchObject({ state: 'verified', closedAt: expect.any(Number) })

describe.skipIf(!installed && !process.env.CI)('a real host with a stand-in model', { timeout: 180_000 }, () => {
  test.each(Object.keys(clis))('%s is held through a whole task', async (name) => {
    const gate = gated(check)
    await gate.invoke('init', { client: [name], project: gate.project })
    const task = {}
    await play(clis[name], wholeTask(clis[name], gate, task), { project: gate.project }, isClosed(gate, task))
  })

  test('the person approves through Claude Code’s own question', async () => {
    const gate = gated({ 'greeting.txt': 'hello' })
    await gate.invoke('init', { client: ['claude'], project: gate.project })
    const elicited = vi.fn(() => ({ action: 'accept', content: { approve: true } }))
    const task = {}
    async function* script() {
      task.id = (yield claude.call('gate_start', { request: 'Add a greeting' })).match(/Task (t\w+)/)[1]
      expect(yield claude.call('gate_plan', { task: task.id, plan: 'Keep the greeting.' })).toContain(': ready')
      yield claude.call('gate_verify', { task: task.id })
    }
    await play(claude, script, { project: gate.project, elicited }, isClosed(gate, task))
    expect(elicited.mock.calls).toMatchObject([[{ message: expect.stringContaining('Keep the greeting.') }]])
  })

  test('a plan approved in Claude Code’s plan mode counts, and a refused one does not', async () => {
    const gate = gated(check)
    await gate.invoke('init', { client: ['claude'], project: gate.project })
    const [task, answers] = [{}, [false, true]]
    const present = { tool: 'ExitPlanMode', input: {} }
    async function* script(opening) {
      const planFile = opening.match(/\/[^\s"`]+\/plans\/[\w-]+\.md/)[0]
      yield claude.edit(planFile, 'Write hello.txt.')
      expect(yield present).toContain('Add these verification commands')
      yield claude.edit(planFile, 'Write hello.txt, then run `node check.cjs`.')
      yield present
      expect((await gate.invoke('gate_list')).tasks).toEqual([])
      task.id = (yield present).match(/Task (t\w+): ready/)[1]
      yield claude.edit(join(gate.project, 'hello.txt'), 'hello')
      expect(yield claude.call('gate_verify', { task: task.id })).toContain('passed: node check.cjs')
    }
    const allow = (tool) => tool !== 'ExitPlanMode' || answers.shift()
    await play(
      claude,
      script,
      { project: gate.project, args: ['--permission-mode', 'plan'], allow },
      isClosed(gate, task),
    )
    expect((await gate.status(task.id)).approval.by).toBe('Claude Code plan mode')
  })

  test('the repository installs as a Claude Code plugin, which holds the gate without init', async () => {
    const gate = gated(check)
    const place = { project: gate.project, home: folder() }
    const { url } = await standInModel(async function* () {})
    const checkout = dirname(dirname(cliPath))
    expect(await claude.command(['plugin', 'validate', checkout], url, place)).toContain('Validation passed')
    await claude.command(['plugin', 'marketplace', 'add', checkout], url, place)
    expect(await claude.command(['plugin', 'install', 'flowjig@flowjig'], url, place)).toContain(
      'Successfully installed',
    )

    const bin = join(place.home, 'bin')
    mkdirSync(bin)
    const { bin: programs } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))
    for (const [name, path] of Object.entries(programs)) symlinkSync(join(checkout, path), join(bin, name))
    const host = { ...claude, call: (name, input) => ({ tool: `mcp__plugin_flowjig_flowjig__${name}`, input }) }
    const task = {}
    await play(host, wholeTask(host, gate, task), { ...place, env: { PATH: bin, ...gate.env } }, isClosed(gate, task))
  })
})
