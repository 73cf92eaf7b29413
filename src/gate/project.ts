import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

// The hook loads this before every edit, and importing node:fs would load its streams and promises too.
const { existsSync, realpathSync } = process.getBuiltinModule('node:fs')

export const hostNames = ['claude', 'codex', 'gemini', 'cursor', 'opencode'] as const
export type HostName = (typeof hostNames)[number]

/** The files that set the gate up in a project. An approved plan must name one before an agent may change it. */
export const gateFiles = [
  'flowjig.json',
  '.mcp.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/config.toml',
  '.codex/hooks.json',
  '.gemini/settings.json',
  '.cursor/mcp.json',
  '.cursor/hooks.json',
  '.opencode/plugins/flowjig.js',
  'opencode.json',
  'opencode.jsonc',
]

/** A path with its links followed, though its end may not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path)
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** The nearest folder at or above this one that holds one of these. A home folder's dotfiles make no project. */
export function nearest(folder: string, markers: string[]): string | undefined {
  if (markers.some((marker) => existsSync(join(folder, marker)))) return folder
  const parent = dirname(folder)
  return parent === folder || parent === homedir() ? undefined : nearest(parent, markers)
}

export function projectOf(folder: string): string {
  const real = realPath(resolve(folder))
  return nearest(real, ['flowjig.json', '.git']) ?? real
}
