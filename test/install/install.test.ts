import { cpSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { beforeAll, test } from 'vitest'
import { defaultWorkspace } from '../../src/core/caller.ts'
import { Services } from '../../src/core/services.ts'
import { folders } from '../../src/platform/folders.ts'
import { packageFolder } from '../../src/platform/package.ts'
import { folder } from '../harness.ts'
import { realN8n } from '../n8n.ts'
import { checks } from './checks.ts'
import { Installed } from './installed.ts'

const n8n = await realN8n()

// `npm run bench -- install` goes on to empty caches, a git URL and other versions of Node.
const caches = {
  FLOWJIG_CACHE: new Services({}).scope(defaultWorkspace).use(folders).cache,
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
}
const installed = new Installed(folder(), process.execPath, { ...n8n.env, ...caches })

beforeAll(async () => {
  // npm 10 runs `prepare` even with --ignore-scripts, which would rebuild dist under the other tests.
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'))
  const copy = folder({ 'package.json': JSON.stringify({ ...manifest, scripts: { ...scripts, prepare: undefined } }) })
  for (const name of manifest.files) cpSync(join(packageFolder, name), join(copy, name), { recursive: true })
  const [{ filename }] = JSON.parse(await installed.run('npm', ['pack', copy, '--json']))
  await installed.install(filename)
}, 300_000)

test.for(Object.keys(checks))('installed from its tarball: %s', { timeout: 300_000 }, (name) => checks[name](installed))
