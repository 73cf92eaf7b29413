// Writes the SDK's types. tsc declares every module that the SDK can load, and its types refer to only a few of them.
import { readdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { x } from 'tinyexec'
import { isInside } from '../src/platform/inside.ts'

async function tsc(...args: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await x('tsc', args)
  if (exitCode !== 0) throw new Error(stdout + stderr)
  return stdout
}

const types = resolve('dist', 'types')
await tsc('--project', 'tsconfig.build.json')

const entry = join(types, 'surfaces', 'sdk', 'index.d.ts')
const listed = await tsc('--ignoreConfig', '--module', 'nodenext', '--listFilesOnly', entry)
const needed = new Set(listed.split(/\r?\n/).map((path) => resolve(path)))
if (!needed.has(entry)) throw new Error(`tsc did not list ${entry}:\n${listed}`)

for (const name of readdirSync(types, { recursive: true, encoding: 'utf8' })) {
  const path = join(types, name)
  if (![...needed].some((file) => isInside(path, file))) rmSync(path, { recursive: true, force: true })
}
