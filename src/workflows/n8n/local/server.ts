import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { closeSync, openSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import getPort, { clearLockedPorts } from 'get-port'
import { FlowjigError } from '../../../core/errors.ts'
import type { Context } from '../../../core/operation.ts'
import { readText, writeFile } from '../../../platform/files.ts'
import type { Address } from '../client.ts'
import { n8nSettings } from '../settings.ts'
import { environment } from './environment.ts'
import { installedProgram, type Program } from './install.ts'
import { alone } from './lock.ts'
import { makeApiKey } from './owner.ts'
import {
  isAlive,
  type LocalState,
  localPaths,
  localPid,
  readState,
  runningLocal,
  statusOf,
  urlOf,
  writeState,
} from './state.ts'

const host = '127.0.0.1'
const startSeconds = 300
const stopSeconds = 45

/**
 * Runs inside n8n, and shuts it down once the pid file no longer names it. So Flowjig never signals a process
 * by an id that may have been reused, and n8n ends cleanly on Windows, which has no signals.
 */
const watcher = `const timer = setInterval(() => {
  try {
    if (require('fs').readFileSync(require('path').join(__dirname, 'pid'), 'utf8') === String(process.pid)) return
  } catch (error) {
    if (error.code !== 'ENOENT') return
  }
  clearInterval(timer)
  if (!process.emit('SIGTERM')) process.exit()
}, 500).unref()
`

async function launch(context: Context, { node, n8n }: Program, state: LocalState): Promise<void> {
  const { folder, log, pid } = localPaths(context)
  const preload = join(folder, 'watcher.cjs')
  writeFile(preload, watcher)
  const env = environment(node, folder, state.port, await getPort({ host }))
  const output = openSync(log, 'w')
  const child = spawn(node, ['--require', preload, n8n, 'start'], {
    cwd: folder,
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', output, output],
  })
  closeSync(output)
  let ended: string | undefined
  child.on('error', ({ message }) => (ended = message)).on('exit', () => (ended = 'it ended'))
  child.unref()
  writeFile(pid, String(child.pid))

  const deadline = Date.now() + startSeconds * 1000
  // The readiness probe passes a little before the API is there to ask for a key.
  const ready = async () =>
    (await statusOf(`${urlOf(state)}/healthz/readiness`)) === 200 &&
    (await fetch(`${urlOf(state)}/api/v1/workflows`)).status === 401
  while (!(await ready())) {
    if (Date.now() > deadline) ended ??= `no answer in ${startSeconds} s`
    if (ended) {
      const last = readText(log).trim().split('\n').slice(-15).join('\n')
      throw new FlowjigError('failed', `The local n8n did not start (${ended}). The end of ${log}:\n${last}`)
    }
    await sleep(250, undefined, { signal: context.signal })
  }
}

async function stop(context: Context): Promise<boolean> {
  const pid = localPid(context)
  const state = readState(context)
  rmSync(localPaths(context).pid, { force: true })
  // With nothing on the port, the id belongs to some other process by now, as after a restart of the machine.
  if (!pid || !state || !(await statusOf(`${urlOf(state)}/healthz`))) return false
  const deadline = Date.now() + stopSeconds * 1000
  while (isAlive(pid) && Date.now() < deadline) await sleep(100, undefined, { signal: context.signal })
  if (!isAlive(pid) || !(await statusOf(`${urlOf(state)}/healthz`))) return true
  throw new FlowjigError('failed', `The local n8n (process ${pid}) has not stopped after ${stopSeconds} s.`)
}

/** Whether it was running. */
export const stopLocal = (context: Context): Promise<boolean> =>
  alone(context, localPaths(context).folder, () => stop(context))

export async function startLocal(context: Context): Promise<Address> {
  const program = await installedProgram(context)
  return alone(context, localPaths(context).folder, async () => {
    const running = await runningLocal(context)
    if (running) return running
    await stop(context)
    const saved = readState(context)
    const { localPort } = context.use(n8nSettings)
    // The library would hold back a port that it gave out lately, as before a restart.
    clearLockedPorts()
    const port = await getPort({ host, port: localPort ?? saved?.port ?? 5678 })
    if (localPort && port !== localPort) {
      throw new FlowjigError('conflict', `Port ${localPort} is taken. Free it, or change FLOWJIG_LOCAL_PORT.`)
    }
    // n8n wants a capital and a digit in a password.
    const password = `F1${randomBytes(18).toString('base64url')}`
    const state = { version: 1 as const, email: 'owner@flowjig.localhost', password, ...saved, port }
    writeState(context, state)
    context.progress('Starting the local n8n…')
    try {
      await launch(context, program, state)
      const apiKey = state.apiKey ?? (await makeApiKey(state))
      writeState(context, { ...state, apiKey })
      return { baseUrl: urlOf(state), apiKey }
    } catch (error) {
      rmSync(localPaths(context).pid, { force: true })
      throw error
    }
  })
}
