import type { Evidence, Memory, Result, TaskView } from './schemas.ts'

export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n')

/** Text from a model, without the characters that could hide part of it from the person who reads it. */
export const visible = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')

export function headline(text: string, length = 80): string {
  const line = text.replace(/\s+/g, ' ').trim()
  return line.length > length ? `${line.slice(0, length - 1)}…` : line
}

export const someOf = (paths: string[]): string =>
  paths.slice(0, 8).join(', ') + (paths.length > 8 ? ` and ${paths.length - 8} more` : '')

export const commandsText = (commands: string[]): string => commands.map((command) => `\`${command}\``).join(', ')

function resultText({ command, passed, timedOut, exitCode, ms, output }: Result): string {
  const seconds = `${(ms / 1000).toFixed(1)} s`
  if (passed) return `passed: ${command} (${seconds})`
  return lines(`FAILED: ${command} (${timedOut ? 'timed out' : `exit ${exitCode ?? 'by signal'}`}, ${seconds})`, output)
}

export const evidenceText = ({ results, unsettled }: Evidence): string =>
  lines(
    ...results.map(resultText),
    results.length === 0 && 'The approved plan has no commands, so nothing was checked.',
    unsettled.length > 0 && `FAILED: ${someOf(unsettled)} changed while the commands ran.`,
  )

export function taskText(task: TaskView): string {
  const working = task.state === 'ready' && !task.evidence
  const planning = task.state === 'brainstorming_required'
  const memories = task.memories.filter(({ accepted }) => accepted !== false)
  return lines(
    `Task ${task.id}: ${task.state}`,
    task.feedback && `The person rejected the last plan: ${task.feedback}`,
    ...(planning || task.evidence ? [] : memories.map(({ id, kind, text }) => `Memory ${id} (${kind}): ${text}`)),
    working && task.finalWorkflow.length > 0 && `Skills, in order: ${task.finalWorkflow.join(', ')}`,
    (planning || (working && task.plan)) && `Verification: ${commandsText(task.verificationGate.commands) || 'none'}`,
    working && task.plan && `Audit: ${task.auditRef}`,
    `Next: ${task.nextAction}`,
  )
}

export const taskLine = (task: TaskView): string =>
  `${task.id}  ${task.awaitsApproval ? 'awaits approval' : task.state}  ${headline(task.request)}`

export const memoryLine = ({ id, status, kind, text }: Memory): string => `${id}  ${status} ${kind}: ${text}`
