import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import getPort from 'get-port'

const host = '127.0.0.1'

const isOpen = (port: number) =>
  new Promise((resolve) => {
    const socket = connect(port, host, () => resolve(socket.destroy())).on('error', () => resolve(false))
  })

async function serve(program: string, argsFor: (port: number) => string[]) {
  const port = await getPort({ host })
  const child = spawn(program, argsFor(port), { stdio: 'ignore' })
  await once(child, 'spawn')
  while (!(await isOpen(port))) {
    if (child.exitCode !== null) throw new Error(`${program} ended with status ${child.exitCode}.`)
    await setTimeout(100)
  }
  const stop = async () => {
    child.kill('SIGKILL')
    await once(child, 'exit')
  }
  return { address: `${host}:${port}`, pid: child.pid, stop }
}

/** Temporal's dev server, in memory. It is ready once its namespace answers. */
export async function temporalServer() {
  const server = await serve('temporal', (port) => [
    'server',
    'start-dev',
    '--headless',
    '--ip',
    host,
    '--port',
    `${port}`,
    '--dynamic-config-value',
    'frontend.enableServerVersionCheck=false',
  ])
  const ask = () => spawn('temporal', ['workflow', 'count', '--address', server.address], { stdio: 'ignore' })
  while ((await once(ask(), 'exit'))[0] !== 0) await setTimeout(200)
  return server
}

/** Each folder in `root` is a bucket. It checks signatures against this key. */
export const s3Server = (root: string, keyId: string, secret: string) =>
  serve('rclone', (port) => ['serve', 's3', root, '--addr', `${host}:${port}`, '--auth-key', `${keyId},${secret}`])

/** `flowjig worker`, once it takes runs. */
export async function workerProcess(cliPath: string, home: string) {
  const child = spawn(process.execPath, [cliPath, 'worker'], { env: { ...process.env, FLOWJIG_HOME: home } })
  let errors = ''
  child.stderr.on('data', (data) => {
    errors += data
  })
  const exited = once(child, 'exit')
  await Promise.race([once(child.stdout, 'data'), exited])
  if (child.exitCode !== null) throw new Error(errors)
  const end = async (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal)
    await exited
  }
  return { pid: child.pid, end }
}
