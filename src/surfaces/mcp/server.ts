import { Server } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { appSettings } from '../../app/settings.ts'
import type { Caller } from '../../core/caller.ts'
import { changes } from '../../core/changes.ts'
import { GuardError } from '../../core/errors.ts'
import type { Operation, Toolset } from '../../core/operation.ts'
import type { Runtime } from '../../core/runtime.ts'
import { version } from '../../platform/package.ts'
import { servePrompts, serveResources } from './documents.ts'
import { serveTools } from './tools.ts'

export interface Offer {
  toolsets?: Toolset[]
  readOnly?: boolean
}

/** An MCP server for one caller's connection. */
export function createServer(runtime: Runtime, caller: Caller, offer: Offer): Server {
  const chosen = appSettings.schema.shape.toolsets.safeParse(
    offer.toolsets ?? runtime.context({ caller }).use(appSettings).toolsets,
  )
  if (!chosen.success) throw new GuardError(z.prettifyError(chosen.error))
  const capabilities = runtime.capabilities.filter(({ toolset }) => chosen.data.includes(toolset))
  const offered = ({ toolset, effect }: Operation) =>
    toolset !== undefined && chosen.data.includes(toolset) && (!offer.readOnly || effect === 'read')

  const server = new Server(
    { name: 'flowjig', version },
    {
      capabilities: { tools: { listChanged: true }, resources: {}, prompts: {} },
      instructions: capabilities.flatMap(({ instructions }) => instructions ?? []).join('\n'),
    },
  )
  const context = () => runtime.context({ caller })
  context()
    .use(changes)
    .on('list', () => server.sendToolListChanged().catch(() => {}))
  serveTools(server, runtime, caller, offered)
  serveResources(
    server,
    capabilities.flatMap(({ resources }) => resources ?? []),
    context,
  )
  servePrompts(
    server,
    capabilities.flatMap(({ prompts }) => prompts ?? []),
    context,
  )
  return server
}
