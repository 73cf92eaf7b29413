import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { FlowjigError } from '../../../core/errors.ts'
import { readText } from '../../../platform/files.ts'

/** Whether a file in a folder is meant as a workflow. One that cannot be read is kept, to be reported. */
function isWorkflowFile(path: string): boolean {
  if (!/\.(json|ya?ml)$/i.test(path) || /\.cases\.ya?ml$/i.test(path)) return false
  try {
    const text = readText(path)
    return /\.json$/i.test(path)
      ? /"nodes"\s*:/.test(text) && /"(connections|typeVersion|links)"/.test(text)
      : /^nodes:/m.test(text)
  } catch {
    return true
  }
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name[0] !== '.' && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name)
      return entry.isDirectory() ? filesIn(path) : isWorkflowFile(path) ? path : []
    })
}

/** Windows's shells leave a `*` in a file's name to the program. */
function matching(pattern: string): string[] | undefined {
  const folder = dirname(pattern)
  const [start = '', end, ...more] = basename(pattern).toLowerCase().split('*')
  if (end === undefined || more.length > 0 || !existsSync(folder)) return undefined
  const fits = (name: string) => name.startsWith(start) && name.slice(start.length).endsWith(end)
  const names = readdirSync(folder).filter((name) => fits(name.toLowerCase()))
  const files = names
    .sort()
    .map((name) => join(folder, name))
    .filter(isWorkflowFile)
  return files.length > 0 ? files : undefined
}

/** The workflow files that a path stands for, or undefined where there is no such path. */
export function filesAt(path: string): string[] | undefined {
  if (!existsSync(path)) return matching(path)
  if (!statSync(path).isDirectory()) return [path]
  const files = filesIn(path)
  if (files.length === 0) throw new FlowjigError('not-found', `${path} holds no workflow, in a .json or .yaml file.`)
  return files
}
