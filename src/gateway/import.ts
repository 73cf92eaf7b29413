import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { FlowjigError, messageOf } from '../core/errors.ts'
import type { Payload } from '../core/host.ts'
import type { Approval, Context } from '../core/operation.ts'
import type { Scope } from '../core/services.ts'
import { isRecord } from '../core/values.ts'
import { withoutFence } from '../platform/fence.ts'
import { readText } from '../platform/files.ts'
import { readJson } from '../platform/json.ts'
import { describeEntry, type Entry, readEntries } from './config.ts'
import { admit, store } from './manage.ts'

interface Request {
  path?: string
  config?: string
  overwrite: boolean
  dryRun: boolean
}

interface Plan {
  entries: Record<string, Entry>
  skipped: { name: string; reason: string }[]
}

/** The person's own files only: a project's file may have come with a clone, so it must be named. */
function usualFiles(): string[] {
  const home = homedir()
  const settings: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, 'Library', 'Application Support'),
    win32: process.env.APPDATA,
  }
  const desktop = join(settings[process.platform] ?? join(home, '.config'), 'Claude', 'claude_desktop_config.json')
  return [desktop, join(home, '.claude.json'), join(home, '.cursor', 'mcp.json')]
}

function fileIn(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path
  const names = ['.mcp.json', '.cursor/mcp.json', 'registry/servers.json', 'data/registry/servers.json', 'servers.json']
  const found = names.map((name) => join(path, name)).find((file) => existsSync(file))
  if (found) return found
  throw new FlowjigError('not-found', `${path} holds none of ${names.join(', ')}.`)
}

/** Hosts allow comments and trailing commas, and a README gives its snippet in a code fence. */
function serversIn(text: string, source: string): Payload | undefined {
  if (!text.trim()) return undefined
  const config = Object(readJson(withoutFence(text), source, { comments: true }))
  // Claude Code keeps a project's private servers under the project's path.
  const lists = [config?.mcpServers ?? config?.servers, config?.projects?.[process.cwd()]?.mcpServers].filter(isRecord)
  return lists.length > 0 ? Object.assign({}, ...lists) : undefined
}

/** SkillFlow nests the connection under `config`, and Cursor has variables of its own. */
function translate(server: unknown, project: string): unknown {
  if (!isRecord(server)) return server
  if (server.envFile) throw new Error('It reads an envFile. Give its variables under env, as ${NAME} references.')
  const { config, transport, enabled, ...flat } = server
  const merged: Payload = {
    type: transport,
    ...flat,
    ...(config as Payload),
    ...(enabled === false && { disabled: true }),
  }
  const known: Payload = {
    userHome: homedir(),
    workspaceFolder: project,
    workspaceFolderBasename: basename(project),
    pathSeparator: sep,
    '/': sep,
  }
  const fill = (text: string) =>
    text.replace(/\$\{([^}]*)\}/g, (whole, name: string) => {
      if (name.startsWith('input:')) throw new Error(`It asks for ${whole}. Use a \${NAME} reference there.`)
      return Object.hasOwn(known, name) ? String(known[name]) : whole
    })
  const entry = { url: merged.serverUrl ?? merged.httpUrl ?? merged.base_url, ...merged }
  return JSON.parse(JSON.stringify(entry), (_, value) => (typeof value === 'string' ? fill(value) : value))
}

function sourcesOf({ path, config }: Request): { servers: Payload; project: string }[] {
  const named = config !== undefined || path !== undefined
  const files =
    config !== undefined ? [] : path ? [fileIn(resolve(path))] : usualFiles().filter((file) => existsSync(file))
  const texts = files.map((file) => {
    const project = dirname(file).replace(/[\\/](\.cursor|\.vscode|data[\\/]registry)$/, '')
    return { source: file, text: readText(file), project: named ? project : process.cwd() }
  })
  if (config !== undefined) texts.push({ source: 'The configuration', text: config, project: process.cwd() })
  if (texts.length === 0)
    throw new FlowjigError('not-found', `None of these exists: ${usualFiles().join(', ')}. Name a file.`)
  return texts.map(({ source, text, project }) => {
    const servers = serversIn(text, source)
    if (!servers && named) throw new FlowjigError('invalid', `${source} has no "mcpServers" or "servers" object.`)
    return { servers: servers ?? {}, project }
  })
}

/** What an import would store. It starts nothing and changes nothing. */
function planImport(request: Request, scope: Scope): Plan {
  const existing = readEntries(scope)
  const plan: Plan = { entries: {}, skipped: [] }
  for (const { servers, project } of sourcesOf(request)) {
    for (const [name, server] of Object.entries(servers)) {
      try {
        const entry = admit(name, translate(server, project), project)
        if (Object.hasOwn(plan.entries, name)) throw new Error('An earlier file has a server of this name.')
        if (Object.hasOwn(existing, name) && !request.overwrite)
          throw new Error('It exists. Use overwrite to replace it.')
        plan.entries[name] = entry
      } catch (error) {
        plan.skipped.push({ name, reason: messageOf(error) })
      }
    }
  }
  return plan
}

/** The question may reach a model, so it names a file's variables and headers without their values. */
export function importApproval(request: Request, scope: Scope): Approval | undefined {
  const lines = Object.entries(planImport(request, scope).entries).map(([name, entry]) => {
    const values = { ...entry.env, ...entry.headers }
    const shown = Object.entries(values).map(([key, value]) => (value.includes('${') ? `${key}=${value}` : key))
    const sets = request.config ? JSON.stringify(values) : shown.join(', ')
    return `${JSON.stringify(name)}: ${describeEntry(entry)}${shown.length > 0 ? `, with ${sets}` : ''}`
  })
  if (request.dryRun || lines.length === 0) return undefined
  return { question: `Add these upstreams? Flowjig will run their commands on your machine.\n${lines.join('\n')}` }
}

export async function runImport(request: Request, context: Context) {
  const { entries, skipped } = planImport(request, context)
  const imported = Object.entries(entries).map(([name, entry]) => ({ name, target: describeEntry(entry) }))
  if (!request.dryRun && imported.length > 0) await store(context, (existing) => ({ ...existing, ...entries }))
  return { dryRun: request.dryRun, imported, skipped }
}
