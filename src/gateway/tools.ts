import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio'
import type { Operation } from '../core/operation.ts'
import { type Scope, service } from '../core/services.ts'
import { rawTool } from '../core/tool.ts'
import { readConfig } from '../platform/config.ts'
import { version } from '../platform/package.ts'

const tools = service(async (scope) => {
  const servers = (readConfig(scope).mcpServers ?? {}) as Record<string, StdioServerParameters>
  const lists = Object.entries(servers).map(async ([upstream, server]) => {
    const client = new Client({ name: 'flowjig', version })
    scope.onClose(() => client.close())
    await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }))
    return (await client.listTools()).tools.map((tool) =>
      rawTool(
        { ...tool, name: `${upstream}__${tool.name}` },
        {
          origin: { upstream, tool: tool.name },
          handler: (input, { signal }) => client.callTool({ name: tool.name, arguments: input }, { signal }),
        },
      ),
    )
  })
  return (await Promise.all(lists)).flat()
})

export const listTools = (scope: Scope): Promise<Operation[]> => scope.use(tools)
