import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { FlowjigError } from '../core/errors.ts'
import { isInside } from '../platform/inside.ts'
import { isSkillFile } from './scan.ts'

/** The limits that Skills over MCP sets for one skill. */
const maxFiles = 512
const maxBytes = 16 * 2 ** 20

/** Hidden files are where keys and repositories live, so they are no part of a skill. */
const isPrivate = (name: string) => name.startsWith('.') || name === 'node_modules' || name === '__pycache__'

/** The real path of one of a skill's files or folders, if it is one. */
export function locate(skillFile: string, path: string): string | undefined {
  if (isSkillFile(path)) return existsSync(skillFile) ? skillFile : undefined
  const folder = dirname(skillFile)
  const wanted = resolve(folder, path.replaceAll('\\', '/'))
  if (!isInside(folder, wanted) || !existsSync(wanted)) return undefined
  const real = realpathSync(wanted)
  return isInside(folder, real) && !relative(folder, real).split(sep).some(isPrivate) ? real : undefined
}

/** A skill's files, SKILL.md first, by their paths within it. It stops once it is over the limit. */
export function filesOf(skillFile: string): { path: string; size: number }[] {
  const files = [{ path: 'SKILL.md', size: statSync(skillFile).size }]
  const pending = ['']
  for (const prefix of pending) {
    for (const entry of readdirSync(join(dirname(skillFile), prefix), { withFileTypes: true })) {
      const path = prefix + entry.name
      if (files.length > maxFiles) return files
      if (isPrivate(entry.name) || isSkillFile(path)) continue
      if (entry.isDirectory()) pending.push(`${path}/`)
      const real = locate(skillFile, path)
      const stats = real ? statSync(real) : undefined
      if (stats?.isFile()) files.push({ path, size: stats.size })
    }
  }
  return files
}

/** Why a skill is too large to serve or install, if it is. */
export function excess(files: { size: number }[]): string | undefined {
  if (files.length > maxFiles) return `It has over ${maxFiles} files.`
  if (files.reduce((sum, { size }) => sum + size, 0) > maxBytes) return `Its files are over ${maxBytes / 2 ** 20} MiB.`
}

export function readBundled({ name, file }: { name: string; file: string }, path: string): Buffer {
  const real = locate(file, path)
  const stats = real ? statSync(real) : undefined
  if (!real || !stats?.isFile()) {
    throw new FlowjigError('not-found', `${name} has no file ${path}. Only files inside its folder can be read.`)
  }
  if (stats.size > maxBytes) throw new FlowjigError('limit', `${path} is over ${maxBytes / 2 ** 20} MiB.`)
  return readFileSync(real)
}
