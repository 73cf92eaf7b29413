import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { packageFolder } from '../../src/platform/package.ts'
import { flowjig, kiloKit, laidOut } from './rankers.ts'
import type { Entry } from './sets.ts'

const size = 5000
const cli = join(packageFolder, 'dist', 'cli.js')

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

function spread(times: number[]) {
  const at = (share: number) => Number(times.toSorted((a, b) => a - b)[Math.floor(share * times.length)]?.toFixed(2))
  return { 'median ms': at(0.5), 'p95 ms': at(0.95) }
}

/** Real skills, many times over. Each copy takes the second half of its text from another, so that no two are alike. */
const multiplied = (skills: Entry[]): Entry[] =>
  Array.from({ length: size }, (_, at) => {
    const { name, description, body } = skills[at % skills.length] as Entry
    const other = (skills[(at + 7 * Math.floor(at / skills.length)) % skills.length] as Entry).body
    return {
      name: `${name.slice(0, 58)}-${at}`,
      description,
      body: body.slice(0, body.length / 2) + other.slice(other.length / 2),
    }
  })

/** From starting the MCP server to its list of tools. */
async function startUp(env: Record<string, string>): Promise<number> {
  const client = new Client({ name: 'bench', version: '1' })
  const ms = await timed(async () => {
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], env }))
    await client.listTools()
  })
  await client.close()
  return ms
}

export async function speed(scratch: string, skills: Entry[], queries: Record<string, string[]>, kilo?: string) {
  const root = laidOut(scratch, multiplied(skills))
  const jig = flowjig(scratch, [root])
  const rows: Record<string, object> = {
    'First search: reads and indexes all': spread([await timed(() => jig.choose('test'))]),
  }
  const peer = kilo ? (await kiloKit(kilo, root)).search : undefined
  for (const [kind, list] of Object.entries(queries)) {
    const [ours, theirs] = [[] as number[], [] as number[]]
    for (const [at, query] of list.entries()) {
      ours.push(await timed(() => jig.choose(query)))
      if (peer && at % Math.ceil(list.length / 5) === 0) theirs.push(await timed(() => peer(query)))
    }
    rows[`Search, ${kind}`] = spread(ours)
    if (peer) rows[`Search, ${kind}: Kilo-Kit`] = spread(theirs)
  }
  await jig.close()

  const env = { FLOWJIG_HOME: join(scratch, 'home'), FLOWJIG_CACHE: scratch, FLOWJIG_SKILL_SOURCES: 'project' }
  const many = { ...env, FLOWJIG_SKILL_DIRS: root }
  const [none, all, command] = [[] as number[], [] as number[], [] as number[]]
  for (let round = 0; round < 11; round++) {
    none.push(await startUp(env))
    all.push(await startUp(many))
    command.push(
      await timed(() => execFileSync(process.execPath, [cli, 'skill', 'search', 'slow query'], { env: many })),
    )
  }
  console.log(`${size} skills`)
  console.table({
    ...rows,
    'MCP start-up, no skills': spread(none),
    'MCP start-up, all of them': spread(all),
    'flowjig skill search, a new process': spread(command),
  })
}
