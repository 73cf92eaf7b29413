import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'
import { defaultWorkspace } from '../core/caller.ts'
import { service } from '../core/services.ts'

/** No shell stands between Flowjig and config.json or a host's variables, so nothing else expands a leading `~`. */
export const withHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir)

export const folders = service(({ options, workspace }) => {
  const usual = envPaths('flowjig', { suffix: '' })
  const home = resolve(withHome(String(options.home || process.env.FLOWJIG_HOME || usual.data)))
  return {
    /** The user's data. */
    home,
    /** This workspace's part of it: config.json, the database and the files that people write. */
    data: workspace === defaultWorkspace ? home : join(home, 'workspaces', workspace),
    /** What can be downloaded or built again. */
    cache: resolve(withHome(String(options.cache || process.env.FLOWJIG_CACHE || usual.cache))),
  }
})
