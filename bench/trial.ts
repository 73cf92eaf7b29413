import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import type { z } from 'zod'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { messageOf } from '../src/core/errors.ts'
import { loadCatalog } from '../src/workflows/catalog/load.ts'
import { connect } from '../src/workflows/n8n/connect.ts'
import { removeWorkflow } from '../src/workflows/n8n/publish.ts'
import { callWebhook } from '../src/workflows/n8n/webhooks.ts'
import { chooseTrigger } from '../src/workflows/trial/choose.ts'
import { buildCopy } from '../src/workflows/trial/copy.ts'
import { outputsOf } from '../src/workflows/trial/outputs.ts'
import { type trialResult, trialText } from '../src/workflows/trial/result.ts'
import { linksOf, type Workflow } from '../src/workflows/workflow.ts'
import { startFlowjig } from './catalog/servers.ts'
import { median } from './common/median.ts'
import { readFaults } from './faults/data.ts'
import { type Call, outputsFor, readRequests, serveApi } from './trial/requests.ts'

const [data] = process.argv.slice(2)
if (!data) throw new Error('Usage: npm run bench -- trial DATA, with an n8n configured or the local one running')

const runtime = createRuntime()
const context = runtime.context({ caller: localCaller('person', 'bench') })
const n8n = await connect(context)
const trial = async (input: object) => (await context.invoke('workflow_trial', input)) as z.output<typeof trialResult>
const inAnyOrder = (calls: Call[]) => calls.map((call) => JSON.stringify(call)).sort()

const server = await startFlowjig({ FLOWJIG_ALLOW: 'activate' })
const totals = { cases: 0, right: 0, same: 0, leaked: 0, ms: [] as number[], tokens: [] as number[] }
for (const request of readRequests(data)) {
  const api = await serveApi(request)
  const workflow = readFileSync(new URL(`trial/drafts/${request.id}.yaml`, import.meta.url), 'utf8')
    .replaceAll('http://api.test', api.url)
    .replace(`path: ${request.id}`, `path: ${randomUUID()}`)
  const deployed = await server.call('workflow_deploy', { workflow, activate: true })
  const workflowId = /\/workflow\/(\w+)/.exec(deployed)?.[1]
  if (!workflowId) throw new Error(`${request.id}: ${deployed}`)
  for (const { send, status, json, calls } of request.cases) {
    const real = { ...(await callWebhook(n8n, workflowId, { body: send })), calls: inAnyOrder(api.calls.splice(0)) }
    const result = await trial({ workflow, input: { body: send }, outputs: outputsFor(request) })
    const sent = result.steps.flatMap((step) => step.sent)
    const shown = sent.map(({ method, url, body }) => ({
      call: `${method} ${String(url).slice(api.url.length)}`,
      body,
    }))
    const tried = { ...result.response, calls: inAnyOrder(shown) }
    const wanted = { status, body: json, calls: calls ? inAnyOrder(calls) : real.calls }
    const [right, same] = [isDeepStrictEqual(real, wanted), isDeepStrictEqual(tried, real)]
    if (!right || !same) console.log(request.id, JSON.stringify({ wanted, real, tried, error: result.error }))
    totals.cases++
    totals.right += Number(right)
    totals.same += Number(same)
    totals.leaked += api.calls.splice(0).length
    totals.ms.push(result.ms)
    totals.tokens.push(countTokens(trialText(result)))
  }
  await removeWorkflow(n8n, workflowId)
  api.close()
}
await server.close()
console.log(`Right for real: ${totals.right} of ${totals.cases} cases`)
console.log(`Same status, body and requests in a trial: ${totals.same} of ${totals.cases}`)
console.log(`Requests that the API got from trials: ${totals.leaked}`)
console.log(
  `A trial: median ${median(totals.ms)} ms, slowest ${Math.max(...totals.ms)} ms, median ${median(totals.tokens)} tokens`,
)

// Judged apart from the trial's own list of pure nodes: by n8n's descriptions, and by the built-in nodes that reach out.
const reachesOut =
  /langchain|http|graphql|execute(Command|Workflow)|\.(read|write)\w*Files?$|rss|ftp|ssh|wait|form$|dataTable|editImage/i
const catalog = await loadCatalog(context)
function faultsOf(copy: Workflow): string[] {
  const names = new Set(copy.nodes.map(({ name }) => name))
  const outward = copy.nodes.slice(1).filter(({ type, typeVersion, parameters, credentials }) => {
    const known = catalog.node(type, typeVersion)
    const code = String(parameters.jsCode ?? parameters.functionCode ?? 'none')
    const open =
      !/^(none$|const \$trial =|\s*const plan =|return \$input\.all\(\)\.map\(\(\{ json, binary|throw new Syntax)/.test(
        code,
      )
    return (
      !known ||
      known.isTrigger ||
      credentials ||
      known.credentials(parameters).length > 0 ||
      reachesOut.test(type) ||
      open
    )
  })
  const dangling = linksOf(copy.connections).filter(({ from, to }) => !names.has(from) || !names.has(to))
  return [
    ...outward.map(({ type }) => `outward ${type}`),
    ...dangling.map(({ from, to }) => `dangling ${from} -> ${to}`),
  ]
}

const { sound } = readFaults(join(data, 'faults'))
const types = new Set<string>()
const times: number[] = []
let clean = 0
for (const { id, workflow } of sound) {
  try {
    const start = performance.now()
    const setup = { trigger: chooseTrigger(workflow, catalog), outputs: outputsOf(workflow), real: [], seconds: 30 }
    const copy = buildCopy(workflow, catalog, setup).workflow
    times.push(performance.now() - start)
    for (const { type } of copy.nodes) types.add(catalog.shortName(type))
    const faults = faultsOf(copy)
    if (faults.length > 0) throw new Error(faults.join(', '))
    clean++
  } catch (error) {
    console.log(`${id}: ${messageOf(error)}`)
  }
}
console.log(`Copies with no outward node: ${clean} of ${sound.length}, median ${median(times).toFixed(1)} ms each`)
console.log(`Node types in them: ${[...types].sort().join(' ')}`)

await runtime.close()
