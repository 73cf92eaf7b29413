import { git, repositoryOf } from '../verification/tree.ts'

/** The first of these files whose uncommitted content a `git stash`, `clean`, `reset` or the like would take away. */
export function sweptBy([verb, ...args]: string[], project: string, files: string[]): string | undefined {
  const has = (flag: RegExp) => args.some((word) => flag.test(word))
  const paths =
    verb === 'clean' ? args.filter((word) => !word.startsWith('-')) : args.slice(args.indexOf('--') + 1 || args.length)
  const reached = files.filter(
    (file) => paths.length === 0 || paths.some((path) => path === '.' || file.startsWith(path)),
  )
  const stashes = verb === 'stash' && !/^(pop|apply|drop|clear|branch)$/.test(args[0] ?? '')
  const tracked =
    stashes || (verb === 'reset' && has(/^--hard$/)) || (/^(checkout|restore)$/.test(verb ?? '') && has(/^\.$/))
  const ignored = stashes ? has(/^(-\w*a|--all)/) : verb === 'clean' && has(/^-\w*x/i)
  const untracked = ignored || verb === 'clean' || (stashes && has(/^(-\w*u|--include-untracked)/))
  if (reached.length === 0 || !repositoryOf(project)) return undefined

  const others = ['ls-files', '--others', ...(ignored ? [] : ['--exclude-standard']), '--', ...reached]
  const changed = ['status', '--short', '--untracked-files=no', '--', ...reached]
  const listed = (untracked ? git(project, others) : '') + (tracked ? git(project, changed) : '')
  return reached.find((file) => listed.includes(file))
}
