import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { homeWith } from '../gateway/programs.ts'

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
  return { client, call, close: () => client.close() }
}

/** The built `flowjig mcp`, with the workflow tools. */
export const startFlowjig = (env?: Record<string, string>) =>
  start([fileURLToPath(new URL('../../dist/cli.js', import.meta.url)), 'mcp', '--toolsets', 'workflows'], env)

export async function flowjig() {
  const { call, close } = await startFlowjig(homeWith({}))
  return {
    name: 'Flowjig',
    close,
    prompt: (description: string) => call('workflow_prompt', { description }),
    get: (type: string) => call('node_get', { type }),
    search: async (query: string) =>
      [...(await call('node_search', { query })).matchAll(/^([^\s:]+)(?: (\S+))?: /gm)].map(
        ([, type = '', operation]) => ({ type, operation }),
      ),
  }
}

export async function n8nMcp(folder: string) {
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
    get: (type: string) => call('get_node', { nodeType: type.replace(/^(@n8n\/)?n8n-/, '') }),
  }
}
