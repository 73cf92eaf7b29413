import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { gated, git } from '../../../test/gate.ts'
import { cliPath, folder } from '../../../test/harness.ts'

const nested = (session_id, cwd) => ({ session_id, cwd, transcript_path: null })
const claudeReplies = {
  denial: ({ hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason, ...rest } }) =>
    hookEventName === 'PreToolUse' &&
    permissionDecision === 'deny' &&
    !Object.keys(rest).length &&
    permissionDecisionReason,
  sendBack: ({ decision, reason }) => decision === 'block' && reason,
}
const geminiReply = ({ decision, reason }) => decision === 'deny' && reason

/** Each host's events as its documentation gives them, and how it reads a refusal. */
const dialects = {
  claude: {
    file: '.claude/settings.json',
    events: ['UserPromptSubmit', 'PreToolUse', 'Stop'],
    common: nested,
    edit: (file_path) => ['Edit', { file_path, old_string: 'a', new_string: 'b' }],
    shell: 'Bash',
    mcp: 'mcp__flowjig__',
    ...claudeReplies,
  },
  codex: {
    file: '.codex/hooks.json',
    events: ['UserPromptSubmit', 'PreToolUse', 'Stop'],
    common: nested,
    edit: (path) => ['apply_patch', { command: `*** Begin Patch\r\n*** Update File: ${path}\r\n@@\r\n*** End Patch` }],
    shell: 'Bash',
    mcp: 'mcp__flowjig__',
    ...claudeReplies,
  },
  gemini: {
    file: '.gemini/settings.json',
    events: ['BeforeAgent', 'BeforeTool', 'AfterAgent'],
    common: nested,
    edit: (file_path) => ['replace', { file_path }],
    shell: 'run_shell_command',
    mcp: 'mcp_flowjig_',
    denial: geminiReply,
    sendBack: geminiReply,
  },
  cursor: {
    file: '.cursor/hooks.json',
    events: ['beforeSubmitPrompt', 'preToolUse', 'stop'],
    common: (conversation_id, root) => ({ conversation_id, workspace_roots: [root], cursor_version: '3.7.0' }),
    edit: (file_path) => ['Write', { file_path }],
    shell: 'Shell',
    mcp: 'MCP:',
    mark: '\uFEFF',
    denial: ({ permission, agent_message }) =>
      permission === 'allow' ? undefined : permission === 'deny' && agent_message,
    sendBack: ({ followup_message }) => followup_message,
  },
}

/** Runs what init installed as the host would: through a shell, if the matcher takes the tool. */
async function hosted(name, gate = gated()) {
  const { project } = gate
  const { file, events, common, mark = '', ...dialect } = dialects[name]
  await gate.invoke('init', { client: [name], project })
  const { hooks } = JSON.parse(readFileSync(join(project, file), 'utf8'))
  const session = (id) => {
    const fire = (event, more) => {
      const [{ matcher = '', ...entry }] = hooks[event]
      if (!new RegExp(matcher).test(more?.tool_name)) return undefined
      const input = mark + JSON.stringify({ hook_event_name: event, ...common(id, project), ...more })
      const { status, stdout, stderr } = spawnSync((entry.hooks?.[0] ?? entry).command, {
        shell: true,
        input,
        cwd: project,
        encoding: 'utf8',
      })
      expect([status, stderr]).toEqual([0, ''])
      return stdout ? JSON.parse(stdout) : undefined
    }
    const tool = (tool_name, tool_input) => {
      const reply = fire(events[1], { tool_name, tool_input })
      return reply && dialect.denial(reply)
    }
    const stop = (more) => {
      const reply = fire(events[2], { status: 'completed', ...more }) ?? {}
      return { sentBack: dialect.sendBack(reply) || undefined, told: reply.systemMessage }
    }
    return {
      fire,
      stop,
      prompt: (prompt = 'Go on') => fire(events[0], { prompt }),
      edit: (path = join(project, 'greeting.txt')) => tool(...dialect.edit(path)),
      shell: (command) => tool(dialect.shell, { command }),
      calls: (name, input) => tool(dialect.mcp + name, input),
    }
  }
  return { ...gate, agent: session('one'), session }
}

test.each(Object.keys(dialects))('%s’s events are answered through a whole task', async (name) => {
  const { agent, invoke, planned, write, status } = await hosted(name)
  agent.prompt('Change the greeting')
  expect(agent.shell('git log | head')).toBeUndefined()
  expect(agent.edit()).toContain('No approved plan')
  const task = await planned()
  agent.calls('gate_plan', { task })
  expect(agent.stop()).toEqual({})

  agent.prompt('Approved, I approve the plan')
  expect(agent.edit()).toContain('not approved yet')
  await invoke('gate_approve', { task })
  expect(agent.edit()).toBeUndefined()
  write('greeting.txt', 'hello')
  expect(agent.stop().sentBack).toContain('call gate_verify')
  await invoke('gate_verify', { task })
  write('greeting.txt', 'hello again')
  expect(agent.stop().sentBack).toContain('stale, as greeting.txt changed')
  await invoke('gate_verify', { task })
  expect(agent.stop()).toEqual({})
  expect((await status(task)).state).toBe('verified')
  expect(agent.edit()).toContain('No approved plan')
})

describe('before a tool', () => {
  test('a question unlocks nothing, and files outside the project need no plan', async () => {
    const { agent, invoke, project, home } = await hosted('claude')
    const { id } = await invoke('gate_start', { request: 'Explain how the update function works', project })
    agent.calls('gate_start', { task: id })
    expect(agent.edit()).toContain('No approved plan')
    expect(agent.edit(join(folder(), 'notes.md'))).toBeUndefined()
    expect(agent.edit(join(home, 'gate-latch.json'))).toContain('own data')
  })

  test('one agent’s approval does not unlock another, until that one takes the task up', async () => {
    const { agent, session, approved } = await hosted('claude')
    const task = await approved()
    expect(agent.edit()).toBeUndefined()
    expect(session('two').edit()).toContain(`If this is the work of task ${task}`)
    session('two').calls('gate_start', { task })
    expect(session('two').edit()).toBeUndefined()
    agent.calls('gate_start', { request: 'Something else' })
    expect(agent.edit()).toContain('No approved plan')
  })

  test('the person’s commands are refused, even in a pause, and one that they allowed for good is not', async () => {
    const { agent, invoke, project, home } = await hosted('claude')
    await invoke('gate_pause', { project })
    expect(agent.edit()).toBeUndefined()
    expect(agent.shell(`script -qc "node ${cliPath} gate pause" /dev/null`)).toContain('Only the person')
    expect(agent.shell('flowjig activate 1')).toContain('"allow": ["activate"]')
    writeFileSync(join(home, 'config.json'), '{"allow": ["activate"]}')
    expect(agent.shell('flowjig activate 1')).toBeUndefined()
    await invoke('gate_resume', { project })
    expect(agent.edit()).toContain('No approved plan')
  })

  test('the gate’s files stay, unless the approved plan names them', async () => {
    const { agent, approved, project } = await hosted('claude')
    expect(agent.shell('git stash -u')).toContain('No approved plan')
    await approved('Add a server to .mcp.json.')
    for (const command of ['git stash -u', 'git clean -fd', 'rm -rf .claude', 'echo {} > flowjig.json']) {
      expect(agent.shell(command), command).toContain('sets the gate up')
    }
    for (const command of ['git stash', 'git clean -fd build', 'mkdir -p .claude', 'echo {} > .mcp.json']) {
      expect(agent.shell(command), command).toBeUndefined()
    }
    git(project, 'add', '.')
    expect(agent.shell('git reset --hard')).toContain('sets the gate up')
    git(project, 'commit', '-m', 'Set the gate up')
    expect(agent.shell('git stash -u')).toBeUndefined()
  })

  test('a latch that cannot be read keeps the gate shut, and the next change of state mends it', async () => {
    const { agent, approved, home } = await hosted('claude')
    await approved()
    writeFileSync(join(home, 'gate-latch.json'), '{')
    expect(agent.edit()).toContain('gate-latch.json')
    await approved()
    expect(agent.edit()).toBeUndefined()
  })

  test('Claude Code’s hook is silent when Cursor runs it', async () => {
    const { agent } = await hosted('claude')
    expect(agent.fire('PreToolUse', { tool_name: 'Write', tool_input: {}, cursor_version: '3' })).toBeUndefined()
  })

  test.each([{ plan: 'Run node check.cjs', isAgent: true }, { plan: 'Check nothing' }])(
    'plan mode’s answer %o approves nothing',
    async (tool_response) => {
      const { agent } = await hosted('claude')
      agent.fire('PostToolUse', { tool_name: 'ExitPlanMode', tool_response })
      expect(agent.edit()).toContain('No approved plan')
    },
  )
})

describe('at a stop', () => {
  test('a write that no hook saw is reported once, and stashing everything unlocks nothing', async () => {
    const { agent, write, invoke, project } = await hosted('gemini')
    write('mine.txt', 'The person wrote this before the prompt.')
    agent.prompt()
    expect(agent.shell('echo hello > greeting.txt')).toContain('No approved plan')
    expect(agent.shell('python3 write.py')).toBeUndefined()
    write('greeting.txt', 'hello')
    const { sentBack } = agent.stop()
    expect(sentBack).toMatch(/gate: greeting.txt changed during this turn/)
    agent.prompt(sentBack)
    expect(agent.stop()).toEqual({ told: expect.stringContaining('greeting.txt') })
    expect((await invoke('gate_status', { project })).trail).toMatchObject([{ detail: 'greeting.txt' }])

    agent.prompt()
    git(project, 'stash', '-u')
    expect(agent.edit()).toContain('No approved plan')
    expect(agent.stop().told).toContain('.gemini/settings.json')
  })

  test('a write before the approval is reported once, though the task is then verified', async () => {
    const { agent, write, approved, invoke, project } = await hosted('claude')
    agent.prompt()
    write('early.txt', 'By a script')
    const task = await approved()
    write('greeting.txt', 'hello')
    expect(agent.stop()).toEqual({
      sentBack: expect.stringMatching(/early.txt.*not verified/s),
      told: 'Flowjig gate: early.txt changed during this turn, before the plan was approved.',
    })
    await invoke('gate_verify', { task })
    expect(agent.stop()).toEqual({})
    expect((await invoke('gate_status', { project })).trail).toMatchObject([{ detail: 'early.txt' }])
  })

  test('opening another task does not get unverified work past the stop', async () => {
    const { agent, write, approved, invoke, status } = await hosted('claude')
    agent.prompt()
    const task = await approved()
    agent.calls('gate_plan', { task })
    write('greeting.txt', 'hello')
    agent.calls('gate_start', { request: 'Explain the check' })
    expect(agent.stop()).toEqual({ sentBack: expect.stringContaining(`task ${task} is not verified`) })
    await invoke('gate_verify', { task })
    expect(agent.stop()).toEqual({})
    expect((await status(task)).nextAction).toContain('says nothing of later changes')
  })

  test('an agent that never verifies is sent back three times, and then the person is told', async () => {
    const { agent, approved, write } = await hosted('gemini')
    await approved()
    write('greeting.txt', 'hello')
    for (let round = 0; round < 3; round++) {
      const { sentBack } = agent.stop({ stop_hook_active: false })
      expect(sentBack).toContain('is not verified')
      agent.prompt(sentBack)
    }
    expect(agent.stop()).toEqual({ told: expect.stringContaining('NOT verified') })
    agent.prompt('What did you change?')
    expect(agent.stop()).toEqual({})
    write('greeting.txt', 'hello there')
    expect(agent.stop().sentBack).toContain('is not verified')
  })

  test('verification that keeps failing ends with the person being told', async () => {
    const { agent, approved, invoke, write } = await hosted('claude')
    const task = await approved()
    write('greeting.txt', 'hi')
    await invoke('gate_verify', { task })
    expect(agent.stop().sentBack).toContain('Fix the cause')
    await invoke('gate_verify', { task })
    expect((await invoke('gate_verify', { task })).nextAction).toContain('Stop, and tell the person')
    expect(agent.stop()).toEqual({ told: expect.stringContaining('`node check.cjs` failed') })
  })

  test('an agent that has changed nothing yet is sent back only once', async () => {
    const { agent, approved } = await hosted('claude')
    await approved()
    expect(agent.stop().sentBack).toContain('call gate_verify')
    expect(agent.stop().sentBack).toBeUndefined()
  })

  test('committing verified work leaves it verified', async () => {
    const { agent, approved, invoke, write, project } = await hosted('claude')
    const task = await approved()
    write('greeting.txt', 'hello')
    await invoke('gate_verify', { task })
    git(project, 'commit', '-am', 'Greet')
    expect(agent.stop()).toEqual({})
  })

  test('a verified task ends when its agent turns to the next request', async () => {
    const { agent, approved, invoke, write, status } = await hosted('claude')
    agent.prompt()
    const task = await approved()
    agent.calls('gate_verify', { task })
    write('greeting.txt', 'hello')
    await invoke('gate_verify', { task })
    agent.calls('gate_start', { request: 'Now the farewell' })
    expect(await status(task)).toMatchObject({ state: 'verified', closedAt: expect.any(Number) })
    expect(agent.stop()).toEqual({})
  })

  test('an agent that only reads is not blamed for another’s approved work', async () => {
    const { agent, session, approved, invoke, write } = await hosted('claude')
    const [early, late] = [session('early'), session('late')]
    for (const each of [agent, early, late]) each.prompt()
    const task = await approved()
    agent.calls('gate_plan', { task })
    write('greeting.txt', 'hello')
    expect(early.stop()).toEqual({})
    await invoke('gate_verify', { task })
    agent.stop()
    expect(late.stop()).toEqual({})
  })

  test('a turn that the person broke off in Cursor is left alone', async () => {
    const { agent, approved } = await hosted('cursor')
    await approved()
    expect(agent.stop({ status: 'aborted' })).toEqual({})
  })
})
