import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn as spawnPlainly } from 'node:child_process'
import { existsSync } from 'node:fs'
import spawn from 'cross-spawn'
import { FlowjigError } from '../../core/errors.ts'
import type { Entry } from '../config.ts'
import { upstreamVariable } from '../protocol.ts'
import { decode, encode, lineReader, type Message, maxMessageBytes, writeParts } from '../rpc/wire.ts'
import { endsWithin } from '../waits.ts'
import type { Link, LinkEvents } from './link.ts'

const windows = process.platform === 'win32'

/** What any program needs to run. Flowjig's keys are not among them. */
const inherited = (
  windows
    ? 'APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR'
    : 'HOME LANG LOGNAME PATH SHELL TERM TMPDIR USER'
).split(' ')

/** Signals the process and all that it started, as `npx` and `uvx` leave the real server a level down. */
function signalTree({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (windows)
      spawnPlainly('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).on('error', () => {})
    else if (pid) process.kill(-pid, signal)
  } catch {
    // They have all ended.
  }
}

/**
 * Ends the process group should Flowjig be killed outright: its end of this pipe then closes.
 * On Windows, Node puts children in a job that ends with their parent.
 */
function watchdog({ pid }: ChildProcess): ChildProcess | undefined {
  if (windows || !pid) return undefined
  const script = 'read _; kill -s TERM -- -$0; sleep 1; kill -s KILL -- -$0'
  const env = { PATH: process.env.PATH }
  const dog = spawnPlainly('/bin/sh', ['-c', script, String(pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    env,
  })
  return dog.on('error', () => {})
}

export function openStdio({ command = '', args, env, cwd }: Entry, events: LinkEvents): Link {
  if (cwd && !existsSync(cwd)) throw new FlowjigError('invalid', `Its working folder ${cwd} does not exist.`)
  const usual = Object.fromEntries(inherited.map((name) => [name, process.env[name]]))
  const child = spawn(command, args, {
    cwd,
    env: { ...usual, ...env, [upstreamVariable]: '1' },
    detached: !windows,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams
  const dog = watchdog(child)

  const onLine = (line: Buffer) => {
    try {
      const message = decode(line) as Message | null
      if (message?.jsonrpc) return events.message(message)
    } catch {
      // Many servers print a banner before they speak.
    }
    events.output(`${line.toString('utf8', 0, 1000).trimEnd()}\n`)
  }
  const onTooLong = () => events.lost(`It sent a message of over ${maxMessageBytes / 2 ** 20} MiB.`)
  child.stdout.on('data', lineReader(onLine, onTooLong))
  child.stderr.setEncoding('utf8').on('data', events.output)
  // A write to a process that has ended is reported by its exit.
  child.stdin.on('error', () => {})

  const drained = new Promise((resolve) => child.on('close', resolve))
  const ended = new Promise<string>((resolve) => {
    child.on('exit', (status, signal) =>
      resolve(signal ? `It was ended by ${signal}.` : `It exited with status ${status}.`),
    )
    child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      resolve(code === 'ENOENT' ? `The command ${command} was not found.` : `It could not be started: ${message}.`),
    )
  })
  void ended.then(async (reason) => {
    await endsWithin(500, drained)
    events.lost(reason)
  })

  return {
    send: (message) => writeParts(child.stdin, encode(message)),
    async close() {
      child.stdin.end()
      if (!(await endsWithin(300, ended)) || !windows) signalTree(child, 'SIGTERM')
      if (!(await endsWithin(1000, drained)) || !windows) signalTree(child, 'SIGKILL')
      await ended
      dog?.kill('SIGKILL')
      child.stdout.destroy()
      child.stderr.destroy()
    },
  }
}
