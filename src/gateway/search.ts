import type { Context } from '../core/operation.ts'
import { mayCall } from '../core/permission.ts'
import { service } from '../core/services.ts'
import type { RawTool, ToolListing } from '../core/tool.ts'
import { SearchIndex } from '../platform/search.ts'
import { upstreams } from './service.ts'
import { abortable } from './waits.ts'

/** By the list of tools that each was made from, which stays the same array until a tool changes. */
const indexes = service(() => new WeakMap<RawTool[], SearchIndex>())

function indexOf(tools: RawTool[]): SearchIndex {
  const index = new SearchIndex({ name: 3, upstream: 1.5, description: 1, parameters: 0.5 })
  tools.forEach(({ origin, description, tool }, position) => {
    index.add(String(position), {
      name: [origin?.tool ?? '', String(tool.title ?? '')],
      upstream: origin?.upstream,
      description,
      parameters: Object.keys(tool.inputSchema.properties ?? {}),
    })
  })
  return index
}

interface Search {
  query: string
  limit: number
  upstream?: string
}

/** Without a query, the first tools in order. */
function search(tools: RawTool[], { query, limit, upstream }: Search, context: Context): ToolListing[] {
  const allowed = (tool?: RawTool) =>
    tool !== undefined && mayCall(context.caller, tool) && (!upstream || tool.origin?.upstream === upstream)
  if (!query.trim())
    return tools
      .filter(allowed)
      .slice(0, limit)
      .map(({ tool }) => tool)
  const index = context.use(indexes).get(tools) ?? indexOf(tools)
  context.use(indexes).set(tools, index)
  const hits = index.search(query, { limit, filter: (id) => allowed(tools[Number(id)]) })
  return hits.map(({ id }) => tools[Number(id)]?.tool as ToolListing)
}

/** A slow upstream is waited for only when the others have nothing that fits. */
export async function searchTools(wanted: Search, context: Context): Promise<ToolListing[]> {
  const all = await context.use(upstreams)
  const found = search(await all.tools(), wanted, context)
  return found.length > 0 ? found : search(await abortable(all.tools(true), context.signal), wanted, context)
}
