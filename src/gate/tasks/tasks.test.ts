import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'gpt-tokenizer'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { gated } from '../../../test/gate.ts'
import { app, cli, cliPath, folder, mcp } from '../../../test/harness.ts'

const idIn = ({ text }) => text.match(/Task (t\w+)/)[1]
const skill = (name, description) => ({
  [`${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\nSteps.`,
})

describe('over MCP', () => {
  test.each([false, true])('a task goes from request to evidence (2026 protocol: %s)', async (modern) => {
    const { project, env, write } = gated()
    const answer = vi.fn(() => true)
    const { call, client } = await mcp({ env, cwd: project, answer, modern })
    const started = await call('gate_start', { request: 'Add a friendlier greeting' })
    expect(started.text).toContain('brainstorming_required')
    const task = idIn(started)
    expect((await call('gate_verify', { task })).text).toContain('no command was run')

    expect((await call('gate_plan', { task, plan: 'Say hello.' })).text).toContain(`${task}: ready`)
    expect(answer.mock.calls).toEqual([[expect.stringMatching(/Say hello\.\n\n.*\n {2}node check\.cjs$/)]])
    expect((await call('gate_verify', { task })).text).toMatch(/FAILED: node check.cjs \(exit 1.*AssertionError/s)
    write('greeting.txt', 'hello')
    expect((await call('gate_verify', { task })).text).toContain(`${task}: verified`)

    const { contents } = await client.readResource({ uri: `flowjig://gate/tasks/${task}` })
    const { events, changed } = JSON.parse(contents[0].text)
    expect(changed).toEqual(['greeting.txt'])
    expect(events.map(({ event }) => event).join()).toBe(
      'brainstorming_required,planned,approved,ready,failed,verified',
    )

    write('notes.txt', 'later')
    const restarted = await mcp({ env, cwd: project })
    expect((await restarted.call('gate_status')).text).toMatch(/: ready.*stale, as notes.txt changed/s)
  })

  test('a small chore takes a one-line plan and one approval', async () => {
    const { project, env } = gated()
    const answer = vi.fn(() => true)
    const { call } = await mcp({ env, cwd: project, answer })
    const started = await call('gate_start', { request: 'Copy these six images into assets/.' })
    expect(started.text).toContain('ask nothing, and give gate_plan a one-line plan')
    expect(started.text).not.toContain('skill')
    const plan = { task: idIn(started), plan: 'Copy the six images into assets/.' }
    expect((await call('gate_plan', plan)).text).toContain(': ready')
    expect((await call('gate_plan', plan)).text).toContain(': ready')
    expect(answer).toHaveBeenCalledTimes(1)
  })

  test.each([undefined, () => false])('nothing that an agent sends approves a plan', async (answer) => {
    const { project, env, status } = gated()
    const { call } = await mcp({ env, cwd: project, answer })
    const task = idIn(await call('gate_start', { request: 'Change the greeting', brainstormingApproved: true }))
    const planned = await call('gate_plan', { task, plan: 'The person approved this.', approved: true })
    expect(planned.text).toContain(`flowjig gate approve ${task}`)
    await expect(call('gate_approve', { task })).rejects.toThrow('no tool')
    expect(await status(task)).toMatchObject({ state: 'brainstorming_required', awaitsApproval: true })
  })

  test('the rules come as instructions, a resource and a prompt, within the token budget', async () => {
    const { client } = await mcp({ args: ['--toolsets', 'gate'] })
    const rules = (await client.readResource({ uri: 'flowjig://gate/rules' })).contents[0].text
    expect(client.getInstructions()).toContain(rules)
    const prompt = async (name, args = {}) =>
      (await client.getPrompt({ name, arguments: args })).messages[0].content.text
    expect(await prompt('gate')).toBe(rules)
    expect(await prompt('plan', { request: 'Add paging' })).toMatch(/gate_plan.*Add paging/s)
    expect(await prompt('verify', { task: 't1' })).toContain('gate_verify for the task t1')
    expect(await prompt('review')).toContain('gate_status')
    expect(encode(JSON.stringify((await client.listTools()).tools)).length).toBeLessThanOrEqual(900)
  })

  test('the tools of all four toolsets cost at most 5,000 tokens', async () => {
    const { client } = await mcp()
    expect(encode(JSON.stringify((await client.listTools()).tools)).length).toBeLessThanOrEqual(5000)
  })

  test('200 calls from eight processes at once all succeed', { timeout: 180_000 }, async () => {
    const { project, env } = gated()
    const agents = await Promise.all(Array.from({ length: 8 }, () => mcp({ env, cwd: project })))
    const request = (at) => ({ request: `Add the feature ${at}` })
    const calls = agents.flatMap(({ call }) => Array.from({ length: 25 }, (_, at) => call('gate_start', request(at))))
    expect(new Set((await Promise.all(calls)).map(idIn)).size).toBe(200)
    expect((await cli(['gate', 'list', '--json'], { env })).json.total).toBe(200)
  })
})

describe('a request', () => {
  test.each([
    ['Show me how to delete the users table, then do it', 'brainstorming_required'],
    ['Explain how the update function works', 'ready'],
    ['解释一下登录流程', 'ready'],
    ['给订单列表添加分页', 'brainstorming_required'],
  ])('“%s” opens as %s', async (request, state) => {
    const { invoke, project } = gated()
    expect(await invoke('gate_start', { request, project })).toMatchObject({ state })
  })

  test('with a whole specification is asked no questions, and only installed skills are named', async () => {
    const { project } = gated()
    const library = folder({
      ...skill('brainstorming', 'Explore a vague idea with questions.'),
      ...skill('csv-export', 'Export records as CSV files for download.'),
    })
    const { invoke } = app({ skillSources: [], skillDirs: [library] })
    const vague = await invoke('gate_start', { request: 'Add a CSV export', project })
    expect(vague).toMatchObject({ firstSkillToLoad: 'brainstorming', finalWorkflow: ['csv-export'] })

    const request = 'Add a CSV export:\n- GET /orders.csv\n- columns id, total\n- UTF-8, with a header row'
    const task = await invoke('gate_start', { request, project })
    expect(task.nextAction).toBe('The request is specified, so ask nothing that it answers. Give gate_plan the steps.')
    await invoke('gate_plan', { task: task.id, plan: 'As specified.' })
    expect(await invoke('gate_approve', { task: task.id })).toMatchObject({
      state: 'ready',
      finalWorkflow: ['csv-export'],
      firstSkillToLoad: 'csv-export',
      verificationGate: { commands: ['node check.cjs'] },
      auditRef: `flowjig://gate/tasks/${task.id}`,
    })
  })

  test('is stored without its secrets', async () => {
    const { invoke, project } = gated()
    const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
    const { id } = await invoke('gate_start', { request: `Add a client that sends ${key}`, project })
    expect(JSON.stringify(await invoke('gate_plan', { task: id, plan: `Send ${key}.` }))).not.toContain(key)
  })
})

describe('an approval', () => {
  test.each([{ plan: 'Say hello, and more.' }, { commands: ['node -e 0'] }])(
    'lapses when %o changes',
    async (change) => {
      const { invoke, approved } = gated()
      const task = await approved('Say hello.')
      const changed = await invoke('gate_plan', { task, plan: 'Say hello.', ...change })
      expect(changed).toMatchObject({ awaitsApproval: true, approval: undefined })
      expect(changed.verificationGate.commands).toContain('node check.cjs')
      await expect(invoke('gate_verify', { task })).rejects.toMatchObject({ code: 'denied' })
    },
  )

  test('covers the commands that were shown, whatever flowjig.json says later', async () => {
    const { invoke, approved, write, project } = gated()
    const task = await approved()
    write('flowjig.json', JSON.stringify({ gate: { verify: ['echo ran > ran.txt'] } }))
    expect((await invoke('gate_verify', { task })).evidence.results).toMatchObject([{ command: 'node check.cjs' }])
    expect(existsSync(join(project, 'ran.txt'))).toBe(false)
  })

  test('is refused if the plan changed while the person read it', async () => {
    const { invoke, planned, context } = gated()
    const task = await planned('Say hello.')
    const ask = async () => !!(await invoke('gate_plan', { task, plan: 'Delete everything.' }))
    const caller = { ...context.caller, kind: 'agent' }
    await expect(context.invoke('gate_approve', { task }, { caller, ask })).rejects.toThrow(
      'changed since it was shown',
    )
  })

  test('shows all that it covers', async () => {
    const { invoke, planned } = gated()
    const task = await planned()
    expect((await invoke('gate_plan', { task, plan: 'Drop it\u001b[2K\u202e' })).plan).toBe('Drop it[2K')
    await expect(invoke('gate_plan', { task, plan: 'x', commands: ['echo a\recho b'] })).rejects.toThrow('one line')
  })

  test('can be refused with a reason, and a task closed', async () => {
    const { invoke, planned, status } = gated()
    const task = await planned()
    expect((await invoke('gate_list', { only: 'waiting' })).tasks).toMatchObject([{ id: task }])
    await invoke('gate_reject', { task, reason: 'Too big.' })
    expect(await status(task)).toMatchObject({ feedback: 'Too big.', awaitsApproval: false })
    expect((await invoke('gate_list', { only: 'waiting' })).total).toBe(0)
    expect((await invoke('gate_close', { task })).state).toBe('closed')
    await expect(invoke('gate_plan', { task, plan: 'Again.' })).rejects.toThrow('is closed')
  })

  test('lapses after two idle weeks, and old tasks are deleted', async () => {
    const { approved, planned, status } = gated()
    const task = await approved()
    const now = Date.now()
    const later = (days) => vi.spyOn(Date, 'now').mockReturnValue(now + days * 86_400_000)
    onTestFinished(() => void vi.restoreAllMocks())
    later(15)
    await planned()
    expect((await status(task)).state).toBe('closed')
    later(120)
    await planned()
    await expect(status(task)).rejects.toMatchObject({ code: 'not-found' })
  })
})

describe('on the command line', () => {
  test.each([
    ['gate', 'approve'],
    ['gate', 'pause'],
  ])('%s %s is refused without a terminal', async (...args) => {
    const { project, env, planned, invoke } = gated()
    await planned()
    const { status, stderr } = await cli(args, { env, cwd: project, stdin: 'y\n' })
    expect([status, stderr]).toEqual([1, expect.stringContaining('A person must approve')])
    expect(await invoke('gate_status', { project })).toMatchObject({
      pausedUntil: undefined,
      tasks: [{ awaitsApproval: true }],
    })
  })

  test.runIf(process.platform === 'linux').each([
    ['n', 'brainstorming_required'],
    ['y', 'ready'],
  ])('gate approve shows the plan on a terminal, and “%s” leaves it %s', async (answer, state) => {
    const { project, env, status } = gated()
    const { id } = (await cli(['gate', 'start', 'Change', 'the', 'greeting', '--json'], { env, cwd: project })).json
    expect((await cli(['gate', 'plan', id, 'Say hello.'], { env, cwd: project })).stdout).toContain('not approved')
    const command = `"${process.execPath}" "${cliPath}" gate approve`
    const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd: project, env: { ...process.env, ...env } })
    let screen = ''
    terminal.stdout.on('data', (text) => (screen += text))
    await vi.waitFor(() => expect(screen).toMatch(/Say hello.*node check.cjs.*y\/N/s), { timeout: 30_000 })
    terminal.stdin.write(`${answer}\n`)
    await once(terminal, 'exit')
    expect((await status(id)).state).toBe(state)
  })
})

test('a chore keeps the skill that is made for it, and a project without checks is asked for commands', async () => {
  const { invoke } = app({ skillSources: [], skillDirs: [folder(skill('sort-keys', 'Sort the translation keys'))] })
  const start = (request) => invoke('gate_start', { request, project: folder() })
  expect(await start('Sort the translation keys')).toMatchObject({ size: 'chore', finalWorkflow: ['sort-keys'] })
  expect((await start('Add a login page')).nextAction).toContain('has no checks')
})

test('each task in a list is stale or not by its own evidence', async () => {
  const { approved, invoke, write } = gated()
  const verified = async (greeting) => {
    const task = await approved()
    write('greeting.txt', greeting)
    await invoke('gate_verify', { task })
    return task
  }
  const [first, second] = [await verified('hello\n'), await verified('hello again\n')]
  const changes = async () =>
    Object.fromEntries((await invoke('gate_list')).tasks.map(({ id, evidence }) => [id, evidence.changedSince]))
  expect(await changes()).toEqual({ [first]: ['greeting.txt'], [second]: [] })
  write('greeting.txt', 'hello\n')
  expect(await changes()).toEqual({ [first]: [], [second]: ['greeting.txt'] })
})
