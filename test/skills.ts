import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, folder } from './harness.ts'

export const skill = (name, description, { more = '', body = `Steps of ${name}.` } = {}) =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n${body}\n`

/** Flowjig with these files as its only skills, unless `skillSources` adds others. */
export function withSkills(files, options = {}) {
  const root = folder(files)
  const settings = { home: folder(), cache: folder(), skillDirs: [root], skillSources: [], ...options }
  return { root, settings, ...app(settings) }
}

/** A git repository that holds these files. */
export function repository(files) {
  const root = folder(Object.fromEntries(Object.entries(files).map(([path, text]) => [`origin.git/${path}`, text])))
  const cwd = join(root, 'origin.git')
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd, stdio: 'pipe' })
  git('init')
  git('add', '.')
  git('commit', '-m', 'Start')
  return { url: pathToFileURL(cwd).href, git }
}
