import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { gateApprove } from '../src/gate/tasks/decisions.ts'
import { gatePlan, gateStart } from '../src/gate/tasks/operations.ts'
import { packageFolder } from '../src/platform/package.ts'
import { median } from './common/median.ts'

const { values: options } = parseArgs({
  options: { files: { type: 'string', default: '50000' }, 'kilo-kit': { type: 'string' }, node: { type: 'string' } },
})
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'flowjig-bench-')))
const [project, home] = [join(scratch, 'project'), join(scratch, 'home')]
// Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would flatter the ratio.
const env = { PATH: process.env.PATH ?? '', HOME: scratch }
const fileAt = (at: number) => join(project, `p${at % 50}`, `m${at % 2500}`, `f${at}.ts`)

async function makeRepository() {
  for (let at = 0; at < Number(options.files); at++) {
    if (at < 2500) mkdirSync(join(fileAt(at), '..'), { recursive: true })
    writeFileSync(fileAt(at), `export const value = ${at % 500}\n`)
  }
  // Git reads again every file that is as new as its index.
  await delay(1100)
  const git = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0']
  for (const args of ['init -q', 'add .', 'commit -qm Start'])
    execFileSync('git', [...git, ...args.split(' ')], { cwd: project, env })
}

function timeNode(args: string[], input: string, expected: RegExp): number {
  const start = performance.now()
  const { stdout, status } = spawnSync(process.execPath, args, { input, env, encoding: 'utf8' })
  if (status !== 0 || !expected.test(stdout)) throw new Error(`Unexpected answer to ${input}: ${stdout}`)
  return performance.now() - start
}

const hook = (event: object, expected: RegExp) =>
  timeNode([join(packageFolder, 'dist/hook.js'), 'claude', home], JSON.stringify({ cwd: project, ...event }), expected)

function compare(rounds: number, runs: Record<string, (round: number) => number>) {
  const times = Array.from({ length: rounds }, (_, round) => Object.values(runs).map((run) => run(round)))
  return Object.keys(runs).map((name, at) => ({ name, ms: median(times.map((row) => row[at] ?? 0)) }))
}

async function timeHooks() {
  const runtime = createRuntime({ home })
  const person = runtime.context({ caller: localCaller('person', 'bench') })
  const tool = (session_id: string, tool_name: string, tool_input: object, expected: RegExp) =>
    hook({ hook_event_name: 'PreToolUse', session_id, tool_name, tool_input }, expected)
  const rounds = 11
  for (let agent = 0; agent < rounds; agent++) {
    const { id: task } = await person.invoke(gateStart, { request: 'Add a value', project })
    await person.invoke(gatePlan, { task, plan: 'Add it.', commands: ['node -e 0'] })
    await person.invoke(gateApprove, { task })
    tool(`a${agent}`, 'mcp__flowjig__gate_plan', { task }, /^$/)
  }
  await runtime.close()
  const edit = { file_path: fileAt(1), content: 'x'.repeat(10_000) }
  const edits = compare(61, {
    'node -e 0': () => timeNode(['-e', '0'], '', /^$/),
    'edit, allowed': () => tool('a0', 'Write', edit, /^$/),
    'edit, refused': () => tool('other', 'Write', edit, /deny/),
    'shell command': () => tool('a0', 'Bash', { command: 'npm test 2>&1 | tail -5 > out.txt' }, /^$/),
  })
  for (const { name, ms } of edits)
    console.log(`${name}: ${ms.toFixed(1)} ms, ${(ms / (edits[0]?.ms ?? 1)).toFixed(2)}×`)

  for (let at = 0; at < 100; at++) writeFileSync(fileAt(at), `// changed ${at}\n`)
  const turns = compare(rounds, {
    prompt: (agent) => hook({ hook_event_name: 'UserPromptSubmit', session_id: `a${agent}` }, /^$/),
    stop: (agent) => hook({ hook_event_name: 'Stop', session_id: `a${agent}` }, /not verified/),
  })
  for (const { name, ms } of turns) console.log(`${name}, ${options.files} files, 100 changed: ${ms.toFixed(0)} ms`)
}

interface Server {
  args: string[]
  env(data: string): Record<string, string>
  call(request: string): { name: string; arguments: Record<string, string> }
}

const servers: Record<string, Server> = {
  Flowjig: {
    args: [join(packageFolder, 'dist/cli.js'), 'mcp'],
    env: (data) => ({ FLOWJIG_HOME: data }),
    call: (request) => ({ name: 'gate_start', arguments: { request } }),
  },
}
if (options['kilo-kit']) {
  const root = options['kilo-kit']
  servers['Kilo-Kit'] = {
    args: [join(root, 'mcp/dist/server.js')],
    env: (data) => ({ KILO_KIT_REPO_ROOT: root, KILO_KIT_MEMORY_PATH: join(data, 'orchestrator.sqlite') }),
    call: (message) => ({ name: 'kilo_orchestrate_task', arguments: { message } }),
  }
}

async function timeServer(name: string, server: Server) {
  const data = mkdtempSync(join(scratch, 'data-'))
  const clients: Client[] = []
  for (let count = 0; count < 8; count++) {
    const client = new Client({ name: 'bench', version: '1' })
    const launch = {
      command: options.node ?? process.execPath,
      args: server.args,
      cwd: project,
      stderr: 'ignore',
    } as const
    await client.connect(new StdioClientTransport({ ...launch, env: { ...env, ...server.env(data) } }))
    clients.push(client)
  }
  const open = async (client: Client, at: number) => {
    const start = performance.now()
    const { isError, content } = await client.callTool(server.call(`Add paging to the list of orders, part ${at}`))
    return { isError, ms: performance.now() - start, content }
  }
  const inTurn = async (client: Client, count: number) => {
    const results = []
    for (let at = 0; at < count; at++) results.push(await open(client, at))
    return results
  }
  const together = (await Promise.all(clients.map((client) => inTurn(client, 25)))).flat()
  const [first] = clients as [Client]
  const alone = await inTurn(first, 101)
  const lost = together.find(({ isError }) => isError)
  if (lost) console.log(`${name}, first error: ${JSON.stringify(lost.content)}`)
  if (alone.some(({ isError }) => isError)) throw new Error(`${name} fails with one process too.`)
  const reply = alone[0]?.content.map((part) => (part.type === 'text' ? part.text : '')).join('') ?? ''
  console.log(
    `${name}: ${together.filter(({ isError }) => !isError).length} of 200 calls from eight processes succeed;`,
    `opening a task takes ${median(alone.map(({ ms }) => ms)).toFixed(2)} ms and ${countTokens(reply)} tokens;`,
    `the tool list is ${countTokens(JSON.stringify((await first.listTools()).tools))} tokens`,
  )
  await Promise.all(clients.map((client) => client.close()))
}

try {
  await makeRepository()
  await timeHooks()
  for (const [name, server] of Object.entries(servers)) await timeServer(name, server)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
