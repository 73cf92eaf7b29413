import type { Launch } from './parts.ts'

/** OpenCode runs hooks in its own process, so this plugin passes each event to the hook as Claude Code would. */
export const openCodePlugin = (
  { hook, home }: Launch,
  stamp: string,
): string => `// ${stamp}. It connects OpenCode to Flowjig's gate.
import { spawnSync } from 'node:child_process'

const hook = ${JSON.stringify([hook, 'opencode', home])}
const watched = /^(edit|multiedit|write|apply_patch|patch|bash|flowjig_(gate|memory)_\\w+)$/

export const FlowjigGate = async ({ client, directory }) => {
  // A subagent works under its parent's task.
  const parents = new Map()
  const failed = new Set()
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id)
  const ask = (name, id, more) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: rootOf(id), cwd: directory, ...more })
    return JSON.parse(spawnSync('node', hook, { input, encoding: 'utf8', timeout: 30000 }).stdout || '{}')
  }
  return {
    'chat.message': async ({ sessionID }) => {
      failed.delete(sessionID)
      ask('UserPromptSubmit', sessionID)
    },
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      if (!watched.test(tool)) return
      const { hookSpecificOutput } = ask('PreToolUse', sessionID, { tool_name: tool, tool_input: args })
      if (hookSpecificOutput) throw new Error(hookSpecificOutput.permissionDecisionReason)
    },
    event: async ({ event: { type, properties } }) => {
      if (type === 'session.created' && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID)
      if (type === 'session.error') failed.add(properties.sessionID)
      const id = properties?.sessionID
      if (type !== 'session.idle' || parents.has(id) || failed.has(id)) return
      // OpenCode cannot refuse a stop, so the agent is sent back with a new message.
      const { reason, systemMessage } = ask('Stop', id)
      if (systemMessage) await client.tui.showToast({ body: { message: systemMessage, variant: 'warning' } })
      if (reason) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text: reason }] } })
    },
  }
}
`
