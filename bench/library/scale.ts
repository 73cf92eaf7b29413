import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Context } from '../../src/core/operation.ts'
import { entriesWhere } from '../../src/workflows/library/entries.ts'
import { entryStore } from '../../src/workflows/library/store.ts'
import { textIndex } from '../../src/workflows/library/text-index.ts'
import { median } from '../common/median.ts'
import { cli, flowjig, homeWith } from '../gateway/programs.ts'

const rounds = 9

async function timeOf(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function serve(env: Record<string, string>): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], env }))
  await client.listTools()
  return client
}

/** Fills the library with copies of its entries, and times the built server. */
export async function atScale(context: Context, full: Record<string, string>, size: number, queries: string[]) {
  const store = context.use(entryStore)
  const seeds = entriesWhere(context, 'true')
  store.transaction(() => {
    for (let number = seeds.length; number < size; number++) {
      store.run(
        `INSERT INTO library_entries (id, source, entry, examples, words, workflow)
         SELECT ?1, source, json_set(entry, '$.id', ?1), examples, words, workflow FROM library_entries WHERE id = ?2`,
        `copy-${number}`,
        seeds[number % seeds.length]?.id,
      )
    }
  })
  console.log(`\n${textIndex(context).size} entries, against a new library. In ms:`)

  const homes = [full, homeWith({})]
  const times = new Map<string, number[][]>()
  async function measure(name: string, work: (side: number) => unknown) {
    const sides = times.get(name) ?? [[], []]
    times.set(name, sides)
    for (const [side, list] of sides.entries()) list.push(await timeOf(() => work(side)))
  }
  for (const query of queries.slice(0, rounds)) {
    const servers: Client[] = []
    await measure('spawn to tools/list', async (side) => servers.push(await serve(homes[side] ?? {})))
    await Promise.all(servers.map((server) => server.close()))
    await measure('flowjig search, whole process', (side) => flowjig(['search', query], homes[side] ?? {}))
  }
  const servers = await Promise.all(homes.map(serve))
  for (const [name, field] of Object.entries({ workflow_search: 'query', workflow_prompt: 'description' })) {
    for (const query of queries) {
      await measure(`${name} over MCP`, (side) => servers[side]?.callTool({ name, arguments: { [field]: query } }))
    }
  }
  await Promise.all(servers.map((server) => server.close()))
  // On a busy machine, this is the figure that holds.
  const start = process.cpuUsage()
  for (const query of queries) await context.invoke('workflow_search', { query: `${query} too` })
  const { user, system } = process.cpuUsage(start)
  console.log(`CPU time of a search, in this process: ${((user + system) / 1000 / queries.length).toFixed(1)}`)
  const p95 = (list: number[]) => list.toSorted((a, b) => a - b)[Math.floor(list.length * 0.95)]?.toFixed(1)
  console.table(
    [...times].map(([what, [large = [], small = []]]) => ({
      what,
      median: median(large).toFixed(1),
      p95: p95(large),
      'median, new': median(small).toFixed(1),
    })),
  )
}
