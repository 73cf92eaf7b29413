import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { FlowjigError, GuardError } from '../core/errors.ts'
import { isInside } from './inside.ts'
import { redactText } from './secrets.ts'

interface Repository {
  url: string
  /** A branch, a tag or a whole commit id. */
  ref?: string
  /** A folder in it. */
  path: string
}

const cloneMinutes = 5

/** Reads `URL`, `URL.git/folder`, the address of a GitHub or GitLab page, or `github:owner/repo/folder`, each with an optional `#ref`. */
export function repositoryOf(source: string): Repository | undefined {
  const [address = '', ref] = source.replace(/^github:/, 'https://github.com/').split('#')
  if (!/^((https?|ssh|git|file):\/\/|\w[\w.-]*@[\w.-]+:)/.test(address)) return undefined
  const page = /^(https?:\/\/[^/]+\/[^/]+\/.+?)(?:\/-)?\/(?:tree|blob)\/([^/]+)(.*?)(?:\/SKILL\.md)?$/.exec(address)
  if (page) return { url: page[1] as string, ref: ref ?? page[2], path: decodeURI(page[3] ?? '') }
  const split = /^(https:\/\/github\.com\/[^/]+\/[^/]+|.+?\.git)(\/.*)$/.exec(address)
  return { url: split?.[1] ?? address, ref, path: split?.[2] ?? '' }
}

async function clone({ url, ref }: Repository, scratch: string, signal?: AbortSignal): Promise<string> {
  const target = join(scratch, /([\w-][\w.-]*?)(\.git)?\/*$/.exec(url)?.[1] ?? 'repository')
  // No hook runs and no submodule comes along. Line ends stay as they were committed.
  const settings = ['-c', `core.hooksPath=${join(scratch, '.no-hooks')}`, '-c', 'core.autocrlf=false']
  // Inside a git hook these name the user's own repository.
  const unset = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }
  const env = { ...process.env, ...unset, GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1' }
  const git = (...args: string[]) =>
    promisify(execFile)('git', [...settings, ...args], { cwd: target, env, signal, timeout: cloneMinutes * 60_000 })
  try {
    mkdirSync(target)
    await git('init', '--quiet')
    await git('fetch', '--quiet', '--depth=1', '--', url, ref || 'HEAD')
    await git('checkout', '--quiet', 'FETCH_HEAD')
    return target
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: string }
    const reason =
      code === 'ENOENT' ? 'git is not installed.' : stderr?.trim() || `it was stopped, or took ${cloneMinutes} minutes.`
    throw new FlowjigError('unavailable', redactText(`Could not clone ${url}: ${reason}`))
  }
}

/** Hands `use` a local folder, or a copy of a git repository that lasts until it returns. Nothing in it is run. */
export async function withFolder<T>(
  source: string,
  use: (folder: string) => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const repository = repositoryOf(source)
  if (!repository) {
    if (statSync(source, { throwIfNoEntry: false })?.isDirectory()) return use(realpathSync(resolve(source)))
    throw new GuardError(`${source} is no folder and no git URL. For GitHub, write github:owner/repository.`)
  }
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'flowjig-fetch-')))
  try {
    const root = await clone(repository, scratch, signal)
    const folder = join(root, repository.path)
    if (!existsSync(folder) || !isInside(root, realpathSync(folder)) || !statSync(folder).isDirectory()) {
      throw new FlowjigError('not-found', redactText(`${repository.url} has no folder ${repository.path}.`))
    }
    return await use(realpathSync(folder))
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}
