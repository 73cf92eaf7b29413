// Installs Flowjig as a new user would, with empty caches, and uses each part of it.
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { x } from 'tinyexec'
import { messageOf } from '../src/core/errors.ts'
import { packageFolder } from '../src/platform/package.ts'
import { checks, megabytes } from '../test/install/checks.ts'
import { Installed } from '../test/install/installed.ts'
import { median } from './common/median.ts'

const { values: flags } = parseArgs({
  options: {
    node: { type: 'string', multiple: true, default: [process.execPath] },
    git: { type: 'boolean' },
    peer: { type: 'string' },
  },
})
if (!process.env.N8N_BASE_URL) throw new Error('Set N8N_BASE_URL and N8N_API_KEY to an n8n that may be written to.')

const scratch = mkdtempSync(join(tmpdir(), 'flowjig-install-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))
const newUser = (node: string, env = {}) => new Installed(mkdtempSync(join(scratch, 'user-')), resolve(node), env)

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

async function tarball(): Promise<string> {
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', scratch]
  const { stdout } = await x('npm', args, { nodeOptions: { cwd: packageFolder }, throwOnError: true })
  const path = join(scratch, stdout.trim().split('\n').at(-1) as string)
  console.log(`The tarball is ${(statSync(path).size / 1e6).toFixed(1)} MB.`)
  return path
}

async function install(user: Installed, from: string, spec: string) {
  const took = await seconds(() => user.install(spec))
  const node = (await user.run('node', ['--version'])).trim()
  return { from, node, MB: +megabytes(user).toFixed(1), 'install s': Math.round(took) }
}

async function passedChecks(user: Installed): Promise<string> {
  let passed = 0
  for (const [name, check] of Object.entries(checks)) {
    try {
      await check(user)
      passed++
    } catch (error) {
      console.error(`Failed: ${name}\n${messageOf(error)}`)
      process.exitCode = 1
    }
  }
  return `${passed} of ${Object.keys(checks).length}`
}

async function startUp(user: Installed) {
  const times = { bare: [] as number[], flowjig: [] as number[] }
  for (let round = 0; round < 9; round++) {
    times.bare.push(await seconds(() => user.run('node', ['--eval', '0'])))
    times.flowjig.push(await seconds(() => user.run(user.bin('flowjig'), ['--version'])))
  }
  const ms = (all: number[]) => Math.round(median(all) * 1000)
  return { '--version ms': ms(times.flowjig), 'bare node ms': ms(times.bare) }
}

const [from, spec] = flags.git ? ['git', `git+${pathToFileURL(packageFolder)}`] : ['tarball', await tarball()]
const rows: object[] = []
for (const node of flags.node) {
  const user = newUser(node)
  rows.push({ ...(await install(user, from, spec)), checks: await passedChecks(user), ...(await startUp(user)) })
}
// Whatever a peer's scripts would download or compile is left out, in its favour.
const noScripts = { npm_config_ignore_scripts: 'true' }
if (flags.peer) rows.push(await install(newUser(process.execPath, noScripts), flags.peer, flags.peer))
console.table(rows)
