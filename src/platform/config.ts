import { join } from 'node:path'
import { z } from 'zod'
import { defaultWorkspace } from '../core/caller.ts'
import { FlowjigError, GuardError } from '../core/errors.ts'
import { type Scope, type Service, service } from '../core/services.ts'
import { database } from './database.ts'
import { parseJson, readTextIfAny, writeFile } from './files.ts'
import { folders, withHome } from './folders.ts'

const formatVersion = 1

export const configPath = (scope: Scope): string => join(scope.use(folders).data, 'config.json')

/** The workspace's config.json as it is on disk now. */
export function readConfig(scope: Scope): Record<string, unknown> {
  const path = configPath(scope)
  const config = z
    .looseObject({ version: z.number().optional() })
    .safeParse(parseJson(readTextIfAny(path)?.trimEnd() || '{}', path))
  if (!config.success) throw new FlowjigError('invalid', `${path}: ${z.prettifyError(config.error)}`)
  if ((config.data.version ?? formatVersion) > formatVersion) {
    throw new FlowjigError('invalid', `${path} was written by a newer Flowjig. Upgrade Flowjig to use it.`)
  }
  return config.data
}

/**
 * Sets the top-level keys that `change` returns, and keeps the rest. It holds the database's write lock, so that
 * processes which do so at once lose no change. Only its owner can read the file, as it may hold keys.
 */
export function updateConfig(scope: Scope, change: () => Record<string, unknown>): void {
  scope.use(database).transaction(() => {
    const config = { version: formatVersion, ...readConfig(scope), ...change() }
    writeFile(configPath(scope), `${JSON.stringify(config, null, 2)}\n`, { mode: 0o600 })
  })
}

/** A setting's variables: its own, then the customary one that `.meta({ variable })` names. */
export function variablesOf(key: string, schema: z.ZodType): string[] {
  const customary = schema.meta()?.variable
  const own = `FLOWJIG_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`
  return typeof customary === 'string' ? [own, customary] : [own]
}

/** What the text of a variable may mean, for the setting's schema to choose from. */
function readings(text: string): unknown[] {
  const list = text.split(',').map((part) => part.trim())
  return [z.stringbool().safeParse(text).data, Number(text), text, list].filter((value) => value !== undefined)
}

const expanded = (value: unknown): unknown =>
  typeof value === 'string' ? withHome(value) : Array.isArray(value) ? value.map(expanded) : value

const configFile = service(readConfig)

function candidates(scope: Scope, key: string, schema: z.ZodType): { origin: string; values: unknown[] } {
  // The server's own keys and addresses belong to its default workspace, and no other inherits them.
  if (scope.workspace === defaultWorkspace) {
    if (scope.options[key] !== undefined) return { origin: `The option ${key}`, values: [scope.options[key]] }
    for (const variable of variablesOf(key, schema)) {
      const text = process.env[variable]?.trim()
      if (text) return { origin: variable, values: readings(text) }
    }
  }
  return { origin: `"${key}" in ${configPath(scope)}`, values: [scope.use(configFile)[key]] }
}

/** Declares a group of settings. An option outranks a variable, which outranks config.json. */
export function settings<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
  options?: { shared: boolean },
): Service<z.output<z.ZodObject<Shape>>> & { schema: z.ZodObject<Shape> } {
  const read = (scope: Scope) =>
    Object.entries(shape).map(([key, schema]) => {
      const { origin, values } = candidates(scope, key, schema)
      const results = values.map((value) => schema.safeParse(expanded(value)))
      const result = results.find(({ success }) => success) ?? results.at(-1)
      if (result?.error) throw new GuardError(`${origin} is wrong: ${result.error.issues[0]?.message}`)
      return [key, result?.data]
    })
  return { ...service((scope) => Object.fromEntries(read(scope)), options), schema: z.object(shape) }
}
