import { appendFileSync, readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { messageOf } from '../src/core/errors.ts'
import { Services } from '../src/core/services.ts'
import { Flowjig, fixWorkflow, validateWorkflow } from '../src/surfaces/sdk/index.ts'
import { loadCatalog } from '../src/workflows/catalog/load.ts'
import { faultsOf, type Request, readRequests } from './blind/cases.ts'
import { startFlowjig } from './catalog/servers.ts'

const usage = `Usage: npm run bench -- blind COMMAND, with an n8n configured or the local one running
  tools                                  what a model is shown on connecting
  call LOG ID TOOL JSON [--draft FILE]   one tool call for the request ID, added to LOG
  score REQUESTS LOG                     the drafts in LOG against the cases of the requests`

interface Logged {
  id: string
  tool: string
  input: Record<string, unknown>
  read: number
}

async function tools() {
  const { client, close } = await startFlowjig()
  console.log(client.getInstructions())
  for (const tool of (await client.listTools()).tools) console.log(JSON.stringify(tool))
  await close()
}

async function call(log = '', id = '', tool = '', json = '{}') {
  const input = { ...JSON.parse(json), ...(values.draft && { workflow: readFileSync(values.draft, 'utf8') }) }
  const server = await startFlowjig()
  const reply = await server.call(tool, input).catch(messageOf)
  await server.close()
  appendFileSync(log, `${JSON.stringify({ id, tool, input, read: countTokens(reply) } satisfies Logged)}\n`)
  console.log(reply)
}

async function score(requests = '', log = '') {
  const logged: Logged[] = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const jig = new Flowjig()
  const catalog = await loadCatalog(new Services({}).scope('default'))
  const judge = async ({ cases }: Request, draft: string) => {
    const { workflow, issues } = await fixWorkflow(draft)
    const faults = issues.filter(({ severity }) => severity === 'error').map(({ message }) => message)
    for (const each of faults.length > 0 ? [] : cases) {
      faults.push(...(await faultsOf(jig, catalog, workflow, each).catch((error) => [messageOf(error)])))
    }
    return faults
  }
  const rows = []
  for (const request of readRequests(requests)) {
    const calls = logged.filter(({ id }) => id === request.id)
    const [first = '{}', second] = new Set(calls.flatMap(({ input }) => (input.workflow ? String(input.workflow) : [])))
    const firstFaults = await judge(request, first)
    const faults = second ? await judge(request, second) : firstFaults
    if (firstFaults.length > 0) console.log(`${request.id}, first draft: ${firstFaults.join('; ')}`)
    if (second && faults.length > 0) console.log(`${request.id}, corrected: ${faults.join('; ')}`)
    rows.push({
      'valid first': Number((await validateWorkflow(first)).valid),
      'right first': Number(firstFaults.length === 0),
      corrected: Number(second !== undefined),
      'right in the end': Number(faults.length === 0),
      calls: calls.length,
      'tokens read': calls.reduce((sum, { read }) => sum + read, 0),
      'tokens written': calls.reduce((sum, { input }) => sum + countTokens(JSON.stringify(input)), 0),
    })
  }
  await jig.close()
  const totals: Record<string, { total: number; mean: number }> = {}
  for (const [key, value] of rows.flatMap((row) => Object.entries(row))) {
    const total = (totals[key]?.total ?? 0) + value
    totals[key] = { total, mean: Number((total / rows.length).toFixed(2)) }
  }
  console.log(`${rows.length} requests`)
  console.table(totals)
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { draft: { type: 'string' } } })
const [command = '', ...args] = positionals
const run = { tools, call, score }[command]
if (!run) throw new Error(usage)
await run(...args)
