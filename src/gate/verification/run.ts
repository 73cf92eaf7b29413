import { type ChildProcess, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import type { Context } from '../../core/operation.ts'
import { isSecretKey, redacted, redactText } from '../../platform/secrets.ts'
import type { Evidence, Result } from '../schemas.ts'
import { projectSettings } from './commands.ts'
import { changedBetween, snapshot, type Tree } from './tree.ts'

type Watcher = Pick<Context, 'signal' | 'progress'>

const shown = { start: 1000, end: 3000 }
/** More is held than is shown, so that no cut falls inside a secret before it is recognised. */
const held = 16_000

function withoutSecrets(text: string): string {
  // These are folders, though "pwd" elsewhere stands for a password.
  const { PWD: _here, OLDPWD: _before, ...env } = process.env
  const secrets = Object.entries(env).filter(([name, value = '']) => value.length >= 8 && isSecretKey(name))
  return redactText(secrets.reduce((rest, [, value]) => rest.replaceAll(String(value), redacted), text))
}

/** Keeps the start and the end of any amount of output. */
function capture(child: ChildProcess): () => string {
  let [start, end, length] = ['', '', 0]
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      if (start.length < held) start = (start + text).slice(0, held)
      end = (end + text).slice(-held)
      length += text.length
    })
  }
  return () => {
    const [first = '', last = ''] = [start, end].map((text) => withoutSecrets(stripVTControlCharacters(text)).trim())
    if (length <= held && first.length <= shown.start + shown.end) return first
    return `${first.slice(0, shown.start)}\n[… cut from ${length} characters …]\n${last.slice(-shown.end)}`
  }
}

/** Ends the shell and all that it started. */
function endGroup({ pid }: ChildProcess): void {
  if (!pid) return
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'])
  try {
    process.kill(-pid, 'SIGKILL')
  } catch {
    // All of them have ended already.
  }
}

async function runCommand(command: string, cwd: string, seconds: number, watcher: Watcher): Promise<Result> {
  watcher.signal?.throwIfAborted()
  watcher.progress(`Running ${command}`)
  const started = performance.now()
  const child = spawn(command, {
    cwd,
    shell: true,
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe'],
    // Test runners watch for changes unless they are told that nobody is there.
    env: { CI: 'true', ...process.env },
  })
  const output = capture(child)
  const closed = new Promise((resolve) => child.on('close', resolve))
  const limit = AbortSignal.timeout(Math.ceil(seconds * 1000))
  const end = () => endGroup(child)
  for (const signal of [limit, watcher.signal]) signal?.addEventListener('abort', end)
  // Hosts give up on a tool call that stays silent.
  const pulse = setInterval(() => watcher.progress(`Still running ${command}`), 20_000)
  const [exitCode] = await once(child, 'exit').finally(() => {
    clearInterval(pulse)
    for (const signal of [limit, watcher.signal]) signal?.removeEventListener('abort', end)
  })
  const [timedOut, ms] = [limit.aborted, Math.round(performance.now() - started)]
  // A server that the command left running would hold the pipes open for ever.
  if (process.platform !== 'win32') end()
  await Promise.race([closed, delay(1000, undefined, { ref: false })])
  for (const stream of [child.stdout, child.stderr]) stream.destroy()
  watcher.signal?.throwIfAborted()
  return { command, passed: exitCode === 0 && !timedOut, exitCode, timedOut, ms, output: output() }
}

async function runOnce(project: string, commands: string[], before: Tree, watcher: Watcher) {
  const { timeoutSeconds } = projectSettings(project)
  const results: Result[] = []
  for (const command of commands) results.push(await runCommand(command, project, timeoutSeconds, watcher))
  const tree = snapshot(project, before)
  return {
    results,
    tree,
    passed: results.every(({ passed }) => passed),
    changed: changedBetween(project, before, tree),
  }
}

/**
 * Runs the commands and ties their results to the tree. If the tree changed meanwhile they run once more:
 * what changes both times is their own output, and anything else is an edit that they may have missed.
 */
export async function gatherEvidence(
  project: string,
  commands: string[],
  watcher: Watcher,
): Promise<Evidence & { tree: Tree }> {
  const first = await runOnce(project, commands, snapshot(project), watcher)
  const again = first.passed && first.changed.length > 0
  const { results, tree, passed, changed } = again ? await runOnce(project, commands, first.tree, watcher) : first
  const output = new Set(first.changed)
  const unsettled = changed.filter((path) => !output.has(path))
  return { passed: passed && unsettled.length === 0, at: Date.now(), results, unsettled, tree }
}
