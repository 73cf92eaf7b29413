import { execFileSync, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { FlowjigError } from '../../core/errors.ts'
import { nearest } from '../project.ts'

/** A working tree's content: a commit and what differs from it or, outside git, every file. */
export interface Tree {
  head?: string
  /** Each path's hash (empty if it is gone), then a stamp that saves hashing it again. */
  files: Record<string, [hash: string, stamp: string]>
}

const maxFilesOutsideGit = 20_000
/** A larger file, such as a data set, is known by its size and time, so that no hook waits for it. */
const largestRead = 16 * 2 ** 20
const generated = /^(\.git|\.hg|\.svn|node_modules|\.?venv|__pycache__|\.\w+_cache|target)$/
/** Where the data folder lies inside the project, storing the evidence must not make it stale. */
const flowjigsOwn = /(^|\/)(flowjig\.db|gate-latch\.json)[^/]*$/

function gitOptions(cwd: string) {
  // Inside a git hook, these would point every call at the commit that is being made.
  const { GIT_DIR: _dir, GIT_INDEX_FILE: _index, GIT_WORK_TREE: _tree, ...env } = process.env
  return { cwd, env: { ...env, GIT_OPTIONAL_LOCKS: '0' }, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' } as const
}

export const git = (cwd: string, args: string[], input?: string): string =>
  execFileSync('git', args, { ...gitOptions(cwd), input })

/** The repository that tracks a project. One that ignores the project would see none of its changes. */
export function repositoryOf(project: string): string | undefined {
  const root = nearest(project, ['.git'])
  const ignored = root && root !== project && spawnSync('git', ['check-ignore', '-q', '.'], gitOptions(project))
  return ignored && ignored.status === 0 ? undefined : root
}

/** The paths that may differ from the last commit, each with its hash there. */
function gitStatus(project: string, root: string): { head?: string; committed: Map<string, string> } {
  const flags = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all']
  const lines = git(project, ['status', ...flags, '.']).split('\0')
  const prefix = root === project ? '' : `${relative(root, project).replaceAll(sep, '/')}/`
  const committed = new Map<string, string>()
  for (const line of lines) {
    const fields = line.split(' ')
    const pathAt = { 1: 8, u: 10, '?': 1 }[fields[0] as string]
    if (!pathAt) continue
    const path = fields.slice(pathAt).join(' ').slice(prefix.length).replace(/\/$/, '')
    if (fields[0] === '1') committed.set(path, withoutZeros(fields[6]))
    else if (!committed.has(path)) committed.set(path, fields[0] === 'u' ? 'conflict' : '')
  }
  return { head: lines[0]?.match(/^# branch\.oid ([0-9a-f]+)$/)?.[1], committed }
}

const withoutZeros = (hash = '') => hash.replace(/^0+$/, '')

function walk(project: string): Map<string, string> {
  const found = new Map<string, string>()
  const folders = ['']
  for (const folder of folders) {
    for (const entry of readdirSync(join(project, folder), { withFileTypes: true })) {
      if (!entry.isDirectory()) found.set(folder + entry.name, '')
      else if (!generated.test(entry.name)) folders.push(`${folder}${entry.name}/`)
    }
    if (found.size + folders.length > maxFilesOutsideGit) {
      const advice = 'Run `git init` there, so that the gate can tell what changed.'
      throw new FlowjigError('limit', `${project} has over ${maxFilesOutsideGit} files and is not in git. ${advice}`)
    }
  }
  return found
}

const hashText = (text: string) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex')

const hashFile = (path: string) => createHash('sha1').update(readFileSync(path)).digest('hex')

/** Git hashes what it would store, line ends converted, so that a commit changes nothing. */
function hashFiles(project: string, paths: string[], inGit: boolean): string[] {
  const whole = paths.map((path) => join(project, path))
  if (!inGit || paths.length === 0) return whole.map(hashFile)
  const quoted = whole.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`)
  return git(project, ['hash-object', '--stdin-paths'], quoted.join('')).split('\n')
}

/** A submodule, or a repository within this one. */
function hashRepository(path: string): string {
  const { head = '', files } = snapshot(path)
  const changes = Object.entries(files).map(([name, [hash]]) => name + hash)
  return changes.length > 0 ? hashText(head + changes.sort().join('\0')) : head
}

/** With an earlier tree, files that have not been touched since are not read again. */
export function snapshot(project: string, earlier?: Tree): Tree {
  const root = repositoryOf(project)
  const { head, committed } = root ? gitStatus(project, root) : { head: undefined, committed: walk(project) }
  const files = new Map<string, Tree['files'][string]>()
  const unread: [path: string, stamp: string][] = []
  for (const path of committed.keys()) {
    if (flowjigsOwn.test(path)) continue
    const whole = join(project, path)
    const stats = statsOf(whole)
    if (stats?.isFile()) {
      // A file can change twice within one tick of its clock, so a new stamp proves nothing.
      const stamp = Date.now() - stats.ctimeMs > 2000 ? `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : ''
      const known = earlier?.files[path]
      if (stats.size > largestRead) files.set(path, [`${stats.size}:${stats.mtimeMs}`, ''])
      else if (stamp && known?.[1] === stamp) files.set(path, known)
      else unread.push([path, stamp])
    } else if (stats?.isSymbolicLink()) files.set(path, [hashText(readlinkSync(whole)), ''])
    else files.set(path, [existsSync(join(whole, '.git')) ? hashRepository(whole) : '', ''])
  }
  const hashes = hashFiles(
    project,
    unread.map(([path]) => path),
    root !== undefined,
  )
  for (const [at, [path, stamp]] of unread.entries()) files.set(path, [hashes[at] as string, stamp])
  return { head, files: Object.fromEntries([...files].filter(([path, [hash]]) => hash !== committed.get(path))) }
}

function statsOf(path: string) {
  try {
    return lstatSync(path)
  } catch {
    // It is gone, or a file now stands where its folder was.
    return undefined
  }
}

/** The hashes, before and after, of the paths that differ between two commits. */
function commitChanges(project: string, from?: string, to?: string): Map<string, string[]> {
  if (from === to) return new Map()
  const commit = (head?: string) => head ?? git(project, ['hash-object', '-t', 'tree', '--stdin'], '').trim()
  const listed = git(project, ['diff-tree', '-r', '-z', '--no-renames', '--relative', commit(from), commit(to)])
  const entries = listed.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0/g)
  return new Map([...entries].map(([, before, after, path]) => [path as string, [before, after].map(withoutZeros)]))
}

/** The paths whose content differs. Staging and committing change none. */
export function changedBetween(project: string, from: Tree, to: Tree): string[] {
  let committed: Map<string, string[]>
  try {
    committed = commitChanges(project, from.head, to.head)
  } catch {
    return ['(the history was replaced)']
  }
  const paths = new Set([...committed.keys(), ...Object.keys(from.files), ...Object.keys(to.files)])
  const hash = (tree: Tree, path: string, side: number) => tree.files[path]?.[0] ?? committed.get(path)?.[side]
  return [...paths].filter((path) => hash(from, path, 0) !== hash(to, path, 1)).sort()
}

export const changedSince = (project: string, tree: Tree): string[] =>
  changedBetween(project, tree, snapshot(project, tree))
