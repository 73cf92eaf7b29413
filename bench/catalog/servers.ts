import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Catalog } from '../../src/workflows/catalog/catalog.ts'

export interface Server {
  name: string
  search(query: string): Promise<{ type: string; operation?: string }[]>
  get(type: string): Promise<string>
  close(): Promise<void>
}

async function start(args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: 'bench', version: '1' })
  const options = {
    command: process.execPath,
    args,
    env: { ...(process.env as Record<string, string>), ...env },
    stderr: 'ignore' as const,
  }
  await client.connect(new StdioClientTransport(options))
  const call = async (name: string, input: Record<string, unknown>) => {
    const { content } = await client.callTool({ name, arguments: input })
    return content.map((part) => (part.type === 'text' ? part.text : '')).join('')
  }
  return { call, close: () => client.close() }
}

/** The built `flowjig mcp`. */
export async function flowjig(): Promise<Server & { prompt(description: string): Promise<string> }> {
  const { call, close } = await start([fileURLToPath(new URL('../../dist/cli.js', import.meta.url)), 'mcp'])
  return {
    name: 'Flowjig',
    close,
    prompt: (description) => call('workflow_prompt', { description }),
    get: (type) => call('node_get', { type }),
    search: async (query) =>
      [...(await call('node_search', { query })).matchAll(/^([^\s:]+)(?: (\S+))?: /gm)].map(
        ([, type = '', operation]) => ({ type, operation }),
      ),
  }
}

/** An installed n8n-mcp, asked for n8n's own nodes only, as Flowjig knows no others. */
export async function n8nMcp(folder: string, catalog: Catalog): Promise<Server> {
  const env = {
    MCP_MODE: 'stdio',
    LOG_LEVEL: 'error',
    DISABLE_CONSOLE_OUTPUT: 'true',
    N8N_MCP_TELEMETRY_DISABLED: 'true',
  }
  const { call, close } = await start([join(resolve(folder), 'dist', 'mcp', 'index.js')], env)
  return {
    name: 'n8n-mcp',
    close,
    get: (type) => call('get_node', { nodeType: type.replace(/^(@n8n\/)?n8n-/, '') }),
    async search(query) {
      const text = await call('search_nodes', { query, limit: 20, source: 'core' })
      const types = [...text.matchAll(/"nodeType": ?"([^"]+)"/g)].map(([, type = '']) =>
        catalog.shortName(catalog.resolve(type) ?? type),
      )
      // It lists tool variants beside their nodes, which is not held against it.
      return [...new Set(types.map((type) => (/^tool|agent/i.test(query) ? type : type.replace(/Tool$/, ''))))].map(
        (type) => ({ type }),
      )
    },
  }
}
