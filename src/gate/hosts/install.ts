import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { messageOf } from '../../core/errors.ts'
import type { Scope } from '../../core/services.ts'
import { readTextIfAny, writeFile } from '../../platform/files.ts'
import { folders } from '../../platform/folders.ts'
import { packageFolder } from '../../platform/package.ts'
import { type HostName, hostNames, isWithin, realPath } from '../project.ts'
import { hosts } from './hosts.ts'
import { about, type Launch, type Part } from './parts.ts'

/** Every shell on Windows takes forward slashes, and none of them takes backslashes alike. */
const slashed = (path: string) => path.replaceAll(sep, '/')

/**
 * `node` and a path need no shim, no network and no npx, which inside Flowjig's own checkout would find the checkout.
 * The data folder is spelled out because some hosts give their servers and their hooks different environments.
 */
const launchOf = (scope: Scope): Launch => ({
  cli: slashed(join(packageFolder, 'dist', 'cli.js')),
  hook: slashed(join(packageFolder, 'dist', 'hook.js')),
  home: slashed(scope.use(folders).home),
})

const partsOf = (scope: Scope, project: string, host: HostName): Part[] =>
  hosts[host].parts(launchOf(scope), (file) => readTextIfAny(join(project, file)))

function isPresent(project: string, part: Part): boolean {
  const text = readTextIfAny(join(project, part.file)) ?? ''
  return about(part.file, () => part.remove(text) !== text)
}

/** Each file's text before and after, by its real path, as CLAUDE.md is often a link to AGENTS.md. */
function edited(project: string, parts: Part[], edit: 'add' | 'remove') {
  const files = new Map<string, { before?: string; after: string }>()
  for (const part of parts) {
    const path = realPath(join(project, part.file))
    about(part.file, () => {
      if (!isWithin(project, path)) throw new Error(`it leads outside the project, to ${path}`)
      const before = readTextIfAny(path)
      files.set(path, { before, after: part[edit](files.get(path)?.after ?? before ?? '') })
    })
  }
  return [...files].filter(([, { before = '', after }]) => before !== after)
}

function deleteFile(project: string, path: string): void {
  rmSync(path)
  for (let folder = dirname(path); folder !== project && readdirSync(folder).length === 0; folder = dirname(folder)) {
    rmdirSync(folder)
  }
}

function partsToRemove(scope: Scope, project: string, chosen: readonly HostName[]): Part[] {
  const isInstalled = (parts: Part[]) => parts.some((part) => part.kind === 'hooks' && isPresent(project, part))
  const others = hostNames.filter((host) => !chosen.includes(host)).map((host) => partsOf(scope, project, host))
  const stillUsed = others
    .filter(isInstalled)
    .flatMap((parts) => parts.map(({ file }) => realPath(join(project, file))))
  const parts = chosen.flatMap((host) => partsOf(scope, project, host))
  return parts.filter(({ file }) => !stillUsed.includes(realPath(join(project, file)))).reverse()
}

/** Works out every file before it writes one, so that a file which it cannot read stops it with nothing changed. */
export function install(scope: Scope, project: string, chosen: readonly HostName[], remove = false, dryRun = false) {
  const parts = remove ? partsToRemove(scope, project, chosen) : chosen.flatMap((host) => partsOf(scope, project, host))
  const files = edited(project, parts, remove ? 'remove' : 'add').map(([path, { before, after }]) => {
    const mark = before !== undefined && readFileSync(path, 'utf8').startsWith('\uFEFF') ? '\uFEFF' : ''
    const action = before === undefined ? 'create' : mark + after === '' ? 'delete' : 'update'
    if (!dryRun && action === 'delete') deleteFile(project, path)
    else if (!dryRun) writeFile(path, mark + after)
    return { file: slashed(relative(project, path)), action } as const
  })
  const temporary = /[/\\](_npx|dlx)[/\\]/.test(packageFolder)
  const notes = [
    ...chosen.map((host) => hosts[host].afterwards),
    ...(temporary
      ? ['This Flowjig runs from a cache that may be cleared. Install it (`npm i -g flowjig`) and run init again.']
      : []),
  ]
  return { files, notes: remove || dryRun ? [] : notes }
}

/** Starts Flowjig's own hook as a host would, and never a command from the project's files. */
function hookFault(scope: Scope, project: string): string | undefined {
  const { hook, home } = launchOf(scope)
  if (!existsSync(hook)) return `${hook} is missing.`
  const edit = {
    hook_event_name: 'PreToolUse',
    cwd: project,
    tool_name: 'Write',
    tool_input: { file_path: join(home, 'x') },
  }
  const { error, stdout, stderr } = spawnSync('node', [hook, 'claude', home], {
    input: JSON.stringify(edit),
    encoding: 'utf8',
  })
  if (error) return 'The hook cannot start, as `node` is not on the PATH.'
  return stdout.includes('"deny"') ? undefined : `The hook does not answer. ${stderr}`.trim()
}

function faultsOf(project: string, parts: Part[]): string[] {
  const names = { rules: 'The rules are', server: 'The MCP server is', hooks: 'The hooks are' }
  const switchedOff = ['.claude/settings.json', '.claude/settings.local.json'].filter(
    (file) =>
      parts.some((part) => part.file.startsWith('.claude/')) &&
      /"disableAllHooks"\s*:\s*true/.test(readTextIfAny(join(project, file)) ?? ''),
  )
  return [
    ...parts
      .filter((part) => edited(project, [part], 'add').length > 0)
      .map((part) => `${names[part.kind]} ${isPresent(project, part) ? 'out of date' : 'missing'} in ${part.file}.`),
    ...switchedOff.map((file) => `${file} sets disableAllHooks; take that out.`),
  ]
}

export function inspect(scope: Scope, project: string) {
  const found = hostNames.map((host) => {
    try {
      const parts = partsOf(scope, project, host)
      const installed = parts.some((part) => part.kind !== 'rules' && isPresent(project, part))
      return { host, installed, faults: installed ? faultsOf(project, parts) : [] }
    } catch (error) {
      return { host, installed: false, faults: [messageOf(error)] }
    }
  })
  return { hosts: found, hookFault: hookFault(scope, project) }
}
