import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Macro } from '../../src/macros/format.ts'
import { writeFile } from '../../src/platform/files.ts'
import { cli, overStdio } from '../gateway/programs.ts'

const scratch = mkdtempSync(join(tmpdir(), 'flowjig-bench-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))

export const newFolder = (): string => mkdtempSync(join(scratch, 'f-'))

export const reference = (name: string, ...args: string[]) => ({
  command: process.execPath,
  args: [createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
})

export function homeWith(config: object, macros: Record<string, Macro> = {}): string {
  const home = newFolder()
  writeFile(join(home, 'config.json'), JSON.stringify(config))
  for (const [id, macro] of Object.entries(macros)) writeFile(join(home, 'macros', `${id}.json`), JSON.stringify(macro))
  return home
}

export async function connect(args: string[], env?: Record<string, string>) {
  const client = await overStdio(args, env)
  async function call(name: string, input: Record<string, unknown> = {}): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 600_000 })
    const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
    if (isError) throw new Error(text)
    return text
  }
  return { call, client }
}

export const flowjigAt = (home: string) => connect([cli, 'mcp'], { FLOWJIG_HOME: home })

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export const echo = (id: string, message: string) => ({ id, tool: 'all__echo', args: { message } })
