import type { HostName } from '../project.ts'

/** What a host reports, in the same terms for every host. */
export interface HookEvent {
  kind: 'before-tool' | 'after-tool' | 'prompt' | 'stop' | 'other'
  session: string
  /** Where the host was started. */
  folder: string
  cwd: string
  tool: string
  input: Record<string, unknown>
  response: Record<string, unknown>
}

/** `refuse` goes to the agent and keeps it from going on; `tell` goes to the person, and `note` to the agent. */
export type Verdict = { refuse?: string; tell?: string; note?: string } | undefined

const kinds: Record<string, HookEvent['kind']> = {
  pretooluse: 'before-tool',
  beforetool: 'before-tool',
  posttooluse: 'after-tool',
  userpromptsubmit: 'prompt',
  beforeagent: 'prompt',
  beforesubmitprompt: 'prompt',
  stop: 'stop',
  afteragent: 'stop',
}

const textIn = (...values: unknown[]) =>
  values.find((value): value is string => typeof value === 'string' && value !== '')

export function readEvent(host: HostName, payload: Record<string, unknown>): HookEvent {
  // Cursor writes a Windows root as /C:/work.
  const root = textIn(Object(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '')
  const cwd = textIn(payload.cwd, root) ?? process.cwd()
  const ignored =
    // Cursor also runs Claude Code's hooks, and would get every answer twice.
    (host !== 'cursor' && 'cursor_version' in payload) ||
    // A turn that the person broke off is not sent back.
    (host === 'cursor' && (payload.status ?? 'completed') !== 'completed')
  const input = payload.tool_input
  return {
    kind: (!ignored && kinds[String(payload.hook_event_name).toLowerCase()]) || 'other',
    session: `${host}:${textIn(payload.conversation_id, payload.session_id) ?? ''}`,
    folder: textIn(process.env[`${host.toUpperCase()}_PROJECT_DIR`], root) ?? cwd,
    cwd,
    tool: textIn(payload.tool_name) ?? '',
    input: Object(typeof input === 'string' && input.startsWith('{') ? JSON.parse(input) : input),
    response: Object(payload.tool_response),
  }
}

export const shellTools = /^(Bash|PowerShell|Monitor|Shell|run_shell_command|bash)$/
const editTools = /^(edit|multiedit|write|delete|notebookedit|apply_patch|patch|write_file|replace)$/i

/** The files that a tool would change, or undefined if it is no editing tool. */
export function editedBy({ tool, input }: HookEvent): string[] | undefined {
  if (!editTools.test(tool)) return undefined
  const patch = textIn(input.command, input.patchText) ?? ''
  const patched = [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)]
  if (patched.length > 0) return patched.map(([, path = '']) => path.trim())
  // An edit that names no file is taken to be in the project.
  return [textIn(input.file_path, input.notebook_path, input.filePath, input.path) ?? '.']
}

function cursorReply(kind: HookEvent['kind'], { refuse }: NonNullable<Verdict>) {
  if (kind === 'prompt') return { continue: true }
  if (kind !== 'before-tool') return { followup_message: refuse }
  return refuse ? { permission: 'deny', user_message: refuse, agent_message: refuse } : { permission: 'allow' }
}

/** Codex runs the tool if a reply holds a key that it does not know, so each host gets only its own. */
export function replyFor(host: HostName, kind: HookEvent['kind'], verdict: Verdict): object | undefined {
  if (host === 'cursor') return cursorReply(kind, verdict ?? {})
  if (!verdict) return undefined
  const { refuse, tell, note } = verdict
  if (note) return { hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: note } }
  if (!refuse) return { systemMessage: tell }
  if (host === 'gemini') return { decision: 'deny', reason: refuse, systemMessage: tell }
  if (kind === 'stop') return { decision: 'block', reason: refuse, systemMessage: tell }
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: refuse },
  }
}
