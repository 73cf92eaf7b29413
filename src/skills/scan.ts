import { readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { messageOf } from '../core/errors.ts'
import type { Problem } from './schemas.ts'

export interface Found {
  /** The real path of a SKILL.md. */
  file: string
  /** The folders between the scanned one and the skill's own. */
  category: string
  /** Changes when it or its example requests do. */
  stamp: string
}

export const isSkillFile = (name: string): boolean => name.toLowerCase() === 'skill.md'

/** Beside a SKILL.md: examples of the requests that it serves, one to a line. */
export const requestsFile = 'requests.txt'

const deepest = 6
/** Skills can nest, but a SKILL.md among a skill's own material is a sample. */
const supporting = /^(assets|references?|scripts|examples?|templates?|tests?|fixtures|evals)$/i
const passedOver = new Set(['.git', 'node_modules', '.venv', '__pycache__', '__MACOSX'])

/** Every skill under a folder, once each however it is linked. */
export function scan(root: string, seen = new Set<string>()): { found: Found[]; problems: Problem[] } {
  const found: Found[] = []
  const problems: Problem[] = []

  function take(path: string, isLink: boolean, hasRequests: boolean, trail: string[]): void {
    const file = isLink ? realpathSync(path) : path
    // A cloned project could otherwise have any file of the user's read out as a skill.
    if (!isSkillFile(basename(file))) throw new Error('It links to a file that is not a SKILL.md.')
    if (seen.has(file)) return
    seen.add(file)
    const stats = statSync(file)
    if (!stats.isFile()) throw new Error('It is not a file.')
    const requests = hasRequests ? statSync(join(dirname(path), requestsFile), { throwIfNoEntry: false }) : undefined
    const stamp = [stats, requests].map((each) => `${each?.size} ${each?.ctimeMs} ${each?.ino}`).join()
    found.push({ file, category: trail.slice(0, -1).join('/'), stamp })
  }

  function visit(path: string, isLink: boolean, trail: string[]): void {
    try {
      const folder = isLink ? realpathSync(path) : path
      if (seen.has(folder) || (isLink && trail.length > 0 && !statSync(folder).isDirectory())) return
      seen.add(folder)
      const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))
      const skill = entries.find(({ name }) => isSkillFile(name))
      const hasRequests = entries.some(({ name }) => name === requestsFile)
      if (skill) take(folder + sep + skill.name, skill.isSymbolicLink(), hasRequests, trail)
      if (trail.length === deepest) return
      for (const entry of entries) {
        if (entry === skill || passedOver.has(entry.name) || !(entry.isDirectory() || entry.isSymbolicLink())) continue
        if (skill && supporting.test(entry.name)) continue
        visit(folder + sep + entry.name, entry.isSymbolicLink(), [...trail, entry.name])
      }
    } catch (error) {
      problems.push({ path, severity: 'error', message: `Not loaded: ${messageOf(error)}` })
    }
  }

  visit(root, true, [])
  return { found, problems }
}
