import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { folder } from '../harness.ts'

/** The folder that .ci/needs/hosts.sh installs the hosts' command lines in. No other copy is ever used. */
export const installed = process.env.FLOWJIG_TEST_HOSTS
const within = (...path) => join(installed, 'node_modules', ...path)
const platform = `${process.platform}-${process.arch}`

/** Starts a host with nothing of this machine's: a scratch home and only these variables. */
function launch(command, args, { project, home = folder(), env }) {
  const PATH = [env.PATH, dirname(process.execPath), '/usr/bin', '/bin'].filter(Boolean).join(':')
  const child = spawn(command, args, { cwd: project, env: { HOME: home, ...env, PATH }, detached: true })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  onTestFinished(() => void (child.exitCode === null && !child.signalCode && process.kill(-child.pid, 'SIGKILL')))
  return { child, ended: once(child, 'exit').then(() => output) }
}

function toEnd(...args) {
  const { child, ended } = launch(...args)
  child.stdin.end()
  return ended
}

const claudeCli = () => within('@anthropic-ai', `claude-code-${platform}`, 'claude')
const claudeEnv = (url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: 'stand-in',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  ENABLE_TOOL_SEARCH: 'false',
})

export const claude = {
  edit: (path, content) => ({ tool: 'Write', input: { file_path: path, content } }),
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  call: (name, input) => ({ tool: `mcp__flowjig__${name}`, input }),
  command: (args, url, place) => toEnd(claudeCli(), args, { ...place, env: claudeEnv(url) }),
  /** The test is the person at Claude Code's own prompts: `allow` gets each tool's name. */
  run(prompt, url, { args = [], allow = () => true, elicited = () => ({ action: 'cancel' }), env = {}, ...place }) {
    const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
    const flags = ['-p', ...streams, '--permission-prompt-tool', 'stdio', '--permission-mode', 'default', ...args]
    const { child, ended } = launch(claudeCli(), flags, { ...place, env: { ...claudeEnv(url), ...env } })
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`)
    send({ type: 'user', message: { role: 'user', content: prompt } })
    createInterface(child.stdout).on('line', (line) => {
      const { type, request, request_id } = JSON.parse(line)
      if (type === 'result') child.stdin.end()
      if (type !== 'control_request') return
      const permission = allow(request.tool_name)
        ? { behavior: 'allow', updatedInput: request.input }
        : { behavior: 'deny', message: 'No.' }
      const response = request.subtype === 'can_use_tool' ? permission : elicited(request)
      send({ type: 'control_response', response: { subtype: 'success', request_id, response } })
    })
    return ended
  },
}

const codex = {
  edit: (path, content) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`,
  }),
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, login: false } }),
  call: (tool, input) => ({ namespace: 'mcp__flowjig', tool, input }),
  run(prompt, url, { project }) {
    const off = [
      'apps',
      'plugins',
      'remote_plugin',
      'daemon_auto_start',
      'daemon_updates',
      'api_key_model_discovery',
      'model_catalog_lookup',
      'enable_request_compression',
      'shell_snapshot',
    ]
    const config = [
      'model = "gpt-5.5"\nmodel_provider = "local"\ncheck_for_update_on_startup = false\nweb_search = "disabled"',
      `[model_providers.local]\nname = "local"\nbase_url = "${url}/v1"\nwire_api = "responses"`,
      '[analytics]\nenabled = false\n[feedback]\nenabled = false\n[otel]\nmetrics_exporter = "none"',
      `[features]\n${off.map((name) => `${name} = false`).join('\n')}`,
      `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"`,
    ]
    const vendor = within('@openai', `codex-${platform}`, 'vendor')
    // These two flags stand for the person, who would approve the hooks and each command in this scratch project.
    const args = ['exec', '--dangerously-bypass-hook-trust', '--dangerously-bypass-approvals-and-sandbox', prompt]
    const home = folder({ '.codex/config.toml': config.join('\n') })
    return toEnd(join(vendor, readdirSync(vendor)[0], 'bin', 'codex'), args, { project, home, env: {} })
  },
}

const gemini = {
  edit: (path, content) => ({ tool: 'write_file', input: { file_path: path, content } }),
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  call: (name, input) => ({ tool: `mcp_flowjig_${name}`, input }),
  run(prompt, url, { project }) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }
    const home = folder({
      '.gemini/settings.json': JSON.stringify(settings),
      '.gemini/trustedFolders.json': JSON.stringify({ [project]: 'TRUST_FOLDER' }),
    })
    const args = [
      within('@google', 'gemini-cli', 'bundle', 'gemini.js'),
      '--yolo',
      '-m',
      'gemini-2.5-pro',
      '-p',
      prompt,
    ]
    const env = { GEMINI_API_KEY: 'stand-in', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: 'true' }
    return toEnd(process.execPath, args, { project, home, env })
  },
}

const opencode = {
  edit: (path, content) => ({ tool: 'write', input: { filePath: path, content } }),
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  call: (name, input) => ({ tool: `flowjig_${name}`, input }),
  /** `opencode run` leaves at the first stop, so this uses the server that its terminal interface uses. */
  async run(prompt, url, { project, until }) {
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE', 'EXTERNAL_SKILLS']
    const config = {
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'stand-in' } } },
      share: 'disabled',
      permission: 'allow',
    }
    const env = {
      ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, 'true'])),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      // It would install its plugins' types from the registry.
      npm_config_offline: 'true',
      npm_config_registry: url,
    }
    const args = ['serve', '--hostname', '127.0.0.1', '--port', '0']
    const { child, ended } = launch(within(`opencode-${platform}`, 'bin', 'opencode'), args, { project, env })
    const server = await new Promise((resolve) =>
      createInterface(child.stdout).on('line', (line) => line.includes('http:') && resolve(line.match(/http:\S+/)[0])),
    )
    const post = (path, body) =>
      fetch(server + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      })
    const { id } = await (await post('/session', {})).json()
    await post(`/session/${id}/prompt_async`, { parts: [{ type: 'text', text: prompt }] })
    await until()
    process.kill(-child.pid, 'SIGKILL')
    return ended
  },
}

export const clis = { claude, codex, gemini, opencode }
