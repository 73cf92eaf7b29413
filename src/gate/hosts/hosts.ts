import type { HostName } from '../project.ts'
import { rules } from '../rules.ts'
import { valueAt } from './jsonc.ts'
import { openCodePlugin } from './opencode-plugin.ts'
import {
  about,
  codexServerPart,
  hooksPart,
  type Launch,
  type Part,
  rulesPart,
  serverPart,
  wholeFile,
  withoutRules,
} from './parts.ts'

/** A file of the project as it was before `init`, or undefined if there is none. */
type Reader = (file: string) => string | undefined

interface Host {
  parts(launch: Launch, read: Reader): Part[]
  /** What the person must still do in the host. */
  afterwards: string
}

/** Double quotes mean the same to sh, cmd and PowerShell, unless the path holds what sh or PowerShell would expand. */
const quoted = (path: string) => (/[$`"\\]/.test(path) ? `'${path.replaceAll("'", `'\\''`)}'` : `"${path}"`)

const hookCommand = (host: HostName, { hook, home }: Launch) => `node ${quoted(hook)} ${host} ${quoted(home)}`

const gateTools = '(gate_(start|plan|verify)|memory_confirm)'

/** Claude Code, Codex and Gemini CLI nest their hooks alike. `events` has each event's matcher, or an empty one. */
function nestedHooks(file: string, command: string, timeout: number, events: Record<string, string>): Part {
  const hooks = [{ type: 'command', command, timeout }]
  const entries = Object.entries(events).map(([event, matcher]) => [event, { ...(matcher && { matcher }), hooks }])
  return hooksPart(file, command, Object.fromEntries(entries))
}

const claudeEvents = {
  UserPromptSubmit: '',
  PreToolUse: `^(Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Monitor|ExitPlanMode|mcp__.+__${gateTools})$`,
  PostToolUse: 'ExitPlanMode',
  Stop: '',
}

function mcpServer(file: string, launch: Launch): Part {
  const entry = { command: 'node', args: [launch.cli, 'mcp'], env: { FLOWJIG_HOME: launch.home } }
  return serverPart(
    file,
    ['mcpServers', 'flowjig'],
    entry,
    [
      ['args', 0],
      ['env', 'FLOWJIG_HOME'],
    ],
    launch,
  )
}

const hasOwnText = (read: Reader, file: string) => about(file, () => withoutRules(read(file) ?? '')).trim() !== ''

/** Hosts read CLAUDE.md or AGENTS.md only where the other is missing, so a new one points to the other. */
function rulesFile(file: string, read: Reader): Part {
  if (hasOwnText(read, file)) return rulesPart(file, rules)
  if (file === 'CLAUDE.md') return rulesPart(file, `${rules}\n\n@AGENTS.md`)
  const hides = file === 'AGENTS.md' && hasOwnText(read, 'CLAUDE.md')
  return rulesPart(
    file,
    hides ? `${rules}\n\nThis project’s own rules are in CLAUDE.md. Read it first, and follow it.` : rules,
  )
}

/** The first of these that exists, or else the last. */
const firstOf = (read: Reader, ...files: string[]) =>
  files.find((file) => read(file) !== undefined) ?? String(files.at(-1))

export const hosts: Record<HostName, Host> = {
  claude: {
    parts: (launch, read) => [
      rulesFile(firstOf(read, 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.md'), read),
      mcpServer('.mcp.json', launch),
      nestedHooks('.claude/settings.json', hookCommand('claude', launch), 30, claudeEvents),
    ],
    afterwards: 'Start Claude Code here, trust the folder and enable the flowjig server.',
  },
  codex: {
    parts: (launch, read) => [
      rulesFile(firstOf(read, 'AGENTS.override.md', 'AGENTS.md'), read),
      codexServerPart('.codex/config.toml', launch),
      nestedHooks('.codex/hooks.json', hookCommand('codex', launch), 30, {
        UserPromptSubmit: '',
        PreToolUse: `^(apply_patch|Bash|mcp__.+__${gateTools})$`,
        Stop: '',
      }),
    ],
    afterwards: 'Start Codex here, trust the project and approve Flowjig’s hooks in /hooks: it skips them until then.',
  },
  gemini: {
    parts(launch, read) {
      const settings = '.gemini/settings.json'
      const named = [about(settings, () => valueAt(read(settings)?.trim() || '{}', ['context', 'fileName'])) ?? []]
        .flat()
        .map(String)
      return [
        rulesFile(firstOf(read, ...named, named[0] ?? 'GEMINI.md'), read),
        mcpServer(settings, launch),
        nestedHooks(settings, hookCommand('gemini', launch), 30_000, {
          BeforeAgent: '',
          BeforeTool: `^(write_file|replace|run_shell_command|mcp_.+_${gateTools})$`,
          AfterAgent: '',
        }),
      ]
    },
    afterwards: 'Start Gemini CLI here and trust the folder.',
  },
  cursor: {
    parts(launch) {
      const handler = { command: hookCommand('cursor', launch), timeout: 30 }
      const events = {
        beforeSubmitPrompt: handler,
        preToolUse: { matcher: `Write|Delete|Shell|MCP:.*${gateTools}`, ...handler },
        // Cursor's limit is for a whole conversation, and the gate keeps its own for each turn.
        stop: { ...handler, loop_limit: null },
      }
      const rule = (stamp: string) =>
        `---\ndescription: Flowjig's gate\nalwaysApply: true\n---\n<!-- ${stamp} -->\n${rules}\n`
      return [
        wholeFile('.cursor/rules/flowjig.mdc', 'rules', rule),
        mcpServer('.cursor/mcp.json', launch),
        hooksPart('.cursor/hooks.json', handler.command, events, '{\n  "version": 1\n}\n'),
      ]
    },
    afterwards: 'Open the folder in Cursor, trust the workspace and switch the flowjig server on under MCP.',
  },
  opencode: {
    parts(launch, read) {
      const entry = { type: 'local', command: ['node', launch.cli, 'mcp'], environment: { FLOWJIG_HOME: launch.home } }
      const config = firstOf(read, 'opencode.jsonc', 'opencode.json')
      const readsClaude = read('AGENTS.md') === undefined && hasOwnText(read, 'CLAUDE.md')
      return [
        rulesFile(readsClaude ? 'CLAUDE.md' : 'AGENTS.md', read),
        serverPart(
          config,
          ['mcp', 'flowjig'],
          entry,
          [
            ['command', 1],
            ['environment', 'FLOWJIG_HOME'],
          ],
          launch,
        ),
        wholeFile('.opencode/plugins/flowjig.js', 'hooks', (stamp) => openCodePlugin(launch, stamp)),
      ]
    },
    afterwards: 'Start OpenCode here.',
  },
}
