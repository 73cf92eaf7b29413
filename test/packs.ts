import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { writeFile } from '../src/platform/files.ts'
import { folder } from './harness.ts'

export const manifest = (more = {}) => JSON.stringify({ name: 'office', description: 'Office chores', ...more })

/** A macro that calls nothing, and whose output is this word. */
export const saying = (word) =>
  JSON.stringify({ steps: [{ id: 'say', value: word }], outputs: { word: '@say.outputs' } })

export const skill = (name, description = 'Use it to file the quarterly marmalade inventory.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\nCount the jars.\n`

/** The files of a small pack. */
export const office = (more = {}) => ({
  'flowjig-pack.yaml': manifest(),
  'macros/greet.yaml': saying('one'),
  'skills/jars/SKILL.md': skill('jars'),
  ...more,
})

/** A real git repository. `commit` writes files, deletes those that are null, and gives the commit's id. */
export function repository(files, root = folder()) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false']
  const git = (...args) => execFileSync('git', [...identity, '-C', root, ...args], { encoding: 'utf8' }).trim()
  const commit = (changes) => {
    for (const [path, text] of Object.entries(changes)) {
      if (text === null) rmSync(join(root, path))
      else writeFile(join(root, path), String(text))
    }
    git('add', '--all')
    git('commit', '--quiet', '--allow-empty', '--message=Change')
    return git('rev-parse', 'HEAD')
  }
  git('init', '--quiet', '--initial-branch=main')
  return { root, url: pathToFileURL(root).href, git, commit, first: commit(files) }
}
