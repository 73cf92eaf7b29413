import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { writeFile } from '../../src/platform/files.ts'
import { homeWith, newFolder, reference } from '../macros/setup.ts'
import { viaCli, viaHttp, viaMcp, viaSdk } from './interfaces.ts'
import { draft, macro, many, skill } from './samples.ts'

const built: typeof import('../../src/surfaces/sdk/index.ts') = await import(
  new URL('../../dist/index.js', import.meta.url).href
)

export function folder(files: Record<string, string>): string {
  const root = newFolder()
  for (const [name, text] of Object.entries(files)) writeFile(join(root, name), text)
  return root
}

export const skills = (names: string[]) =>
  folder(Object.fromEntries(names.map((name, at) => [`${name}/SKILL.md`, skill(name, at)])))

/** A Chat Completions server that answers at once with a draft. */
async function standInModel(write: () => string) {
  const server = createServer(async (request, response) => {
    const { model, tools } = (await json(request)) as { model: string; tools: [{ function: { name: string } }] }
    const called = { name: tools[0].function.name, arguments: JSON.stringify({ draft: write() }) }
    const message = { role: 'assistant', content: null, tool_calls: [{ id: 'a', type: 'function', function: called }] }
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ model, choices: [{ index: 0, message, finish_reason: 'tool_calls' }] }))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
}

function gitProject(files: number): string {
  const project = folder({
    'flowjig.json': JSON.stringify({ gate: { verify: ['git --version'] } }),
    ...Object.fromEntries(many(files, (at) => [`src/file${at}.js`, `export const n = ${at}\n`])),
  })
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com']
  for (const command of ['init', 'add .', 'commit -m Start']) {
    execFileSync('git', [...author, ...command.split(' ')], { cwd: project, stdio: 'pipe' })
  }
  return project
}

/** A home and a project of this size, with all four interfaces open on them. */
export async function openSite(scale: number) {
  const prefix = `bench-${Date.now().toString(36)}`
  let count = 0
  const unique = () => `${prefix}-${count++}`
  const newDraft = (last?: string) => draft(unique(), 10 * scale, last)
  const skillFolder = skills(many(100 * scale, (at) => `skill-${at}`))
  const packs = many(20 * scale, (at) => ({ name: `pack-${at}`, description: `Backups, set ${at}`, source: `./${at}` }))
  const packLists = [join(folder({ 'packs.json': JSON.stringify({ format: 1, packs }) }), 'packs.json')]
  const config = {
    packLists,
    mcpServers: { all: reference('everything') },
    skillDirs: [skillFolder],
    skillSources: ['bundled'],
  }
  const macros = Object.fromEntries(many(10 * scale, (at) => [`macro${at}`, macro(at ? 5 : 5 * scale)]))
  Object.assign(process.env, {
    FLOWJIG_HOME: homeWith(config, macros as never),
    FLOWJIG_PROVIDER: 'openai',
    FLOWJIG_MODEL: 'stand-in',
    OPENAI_API_KEY: 'stand-in',
    OPENAI_BASE_URL: await standInModel(newDraft),
  })
  const project = gitProject(100 * scale)
  process.chdir(project)

  const jig = new built.Flowjig({ library: new built.FileLibrary() })
  await jig.call('upstream_check')
  const interfaces = [
    viaCli,
    viaSdk((name, input) => jig.call(name as never, input as never)),
    await viaMcp(),
    await viaHttp(),
  ]
  const made = new Map<unknown, unknown>()

  async function close(): Promise<void> {
    for (const { id } of await jig.list({ name: prefix, limit: 1000 })) await jig.delete(id, { confirm: true })
    for (const { id, name } of (await jig.call('tag_list')).tags) {
      const headers = { 'x-n8n-api-key': process.env.N8N_API_KEY as string }
      if (name.startsWith(prefix))
        await fetch(`${process.env.N8N_BASE_URL}/api/v1/tags/${id}`, { method: 'DELETE', headers })
    }
    for (const each of [...interfaces, jig]) await each.close?.()
  }

  return { scale, jig, interfaces, project, skillFolder, unique, newDraft, made, close }
}

export type Site = Awaited<ReturnType<typeof openSite>>
