import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import spawn from 'cross-spawn'
import { extract } from 'tar'
import { FlowjigError, messageOf } from '../../core/errors.ts'
import { builtInPackages } from './catalog.ts'
import { findNodeLists, readNodeList } from './sources.ts'
import type { Contents } from './store.ts'

const wanted = /^package\/(package\.json|dist\/(types|known)\/\w+\.json|.*\/__schema__\/.*\.json)$/

/** npm itself knows the user's registry, proxy, certificates and tokens. */
async function npm(cwd: string, ...args: string[]): Promise<string> {
  const child = spawn('npm', [...args, '--loglevel=error', '--no-update-notifier'], { cwd, timeout: 600_000 })
  const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject))
  const [output, errors, status] = await Promise.all([text(child.stdout as never), text(child.stderr as never), ended])
  if (status !== 0) throw new Error(errors.trim().split('\n').slice(0, 3).join('\n') || `npm ${args[0]} failed`)
  return output
}

async function fetchPackage(spec: string, folder: string): Promise<Contents[]> {
  mkdirSync(folder)
  await npm(folder, 'pack', spec, '--ignore-scripts')
  const [tarball = ''] = readdirSync(folder)
  await extract({ file: join(folder, tarball), cwd: folder, strip: 1, filter: (path) => wanted.test(path) })
  return findNodeLists(folder).map(readNodeList)
}

/** Fetches the descriptions in the node packages that an n8n release depends on. None of their code is unpacked. */
export async function download(release: string, progress: (message: string) => void): Promise<Contents[]> {
  const folder = mkdtempSync(join(tmpdir(), 'flowjig-catalog-'))
  try {
    progress(`Fetching the node catalogue of n8n ${release} with npm (about 15 MB, once)…`)
    const dependencies = JSON.parse(await npm(folder, 'view', `n8n@${release}`, 'dependencies', '--json'))
    const results = await Promise.allSettled(
      builtInPackages
        .filter((name) => dependencies[name])
        .map(async (name, at) => {
          const contents = await fetchPackage(`${name}@${dependencies[name]}`, join(folder, String(at)))
          progress(`Fetched ${name} ${dependencies[name]}.`)
          return contents
        }),
    )
    return results.flatMap((result) => {
      if (result.status === 'rejected') throw result.reason
      return result.value
    })
  } catch (cause) {
    throw new FlowjigError(
      'unavailable',
      `The node catalogue of n8n ${release} could not be fetched: ${messageOf(cause)}\nCheck that \`npm view n8n@${release}\` works here, or set FLOWJIG_NODE_SOURCES to an n8n installation or its nodes.json.`,
      { cause },
    )
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
