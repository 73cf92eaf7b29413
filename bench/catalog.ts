import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { countTokens } from 'gpt-tokenizer'
import { parse } from 'yaml'
import { createRuntime } from '../src/app/app.ts'
import { localCaller } from '../src/core/caller.ts'
import { Services } from '../src/core/services.ts'
import { actionFor } from '../src/workflows/catalog/actions.ts'
import { loadCatalog } from '../src/workflows/catalog/load.ts'
import { workflowPrompt } from '../src/workflows/generate/operations.ts'
import { type Labelled, readLabelled, serves } from './catalog/labels.ts'
import { compareWithN8n } from './catalog/oracle.ts'
import { flowjig, n8nMcp } from './catalog/servers.ts'
import { median } from './common/median.ts'
import { readFaults } from './faults/data.ts'

// npm run bench -- catalog [--workflows FOLDER] [--requests FILE]… [--peer N8N_MCP_FOLDER] [--n8n INSTALLATION] [--misses]
const { values: options } = parseArgs({
  options: {
    workflows: { type: 'string' },
    requests: { type: 'string', multiple: true },
    peer: { type: 'string' },
    n8n: { type: 'string' },
    misses: { type: 'boolean' },
  },
})

const mean = (numbers: number[]) => Math.round(numbers.reduce((sum, each) => sum + each, 0) / numbers.length)
const ms = (times: number[]) => median(times).toFixed(2)
const share = (part: number, whole: number) => `${Math.round((100 * part) / whole)}% of ${whole}`
const own = (name: string) => readLabelled(new URL(`catalog/${name}`, import.meta.url))

async function timed<T>(times: number[], work: () => Promise<T>): Promise<T> {
  const start = performance.now()
  const result = await work()
  times.push(performance.now() - start)
  return result
}

const catalog = await loadCatalog(new Services({}).scope('default'))
const opening: number[] = []
for (let round = 0; round < 20; round++) {
  const services = new Services({})
  await timed(opening, async () => (await loadCatalog(services.scope('default'))).node('n8n-nodes-base.slack'))
  await services.close()
}
console.log(`${catalog.types.length} types. Opening the catalogue and decoding Slack: ${ms(opening)} ms`)

const nodes = options.workflows ? readFaults(options.workflows).sound.flatMap(({ workflow }) => workflow.nodes) : []
const isOffered = (type: string) => catalog.node(type)?.description.hidden !== true && !type.endsWith('.stickyNote')

/** What people named their app nodes, where that is a phrase of their own, labelled by the node itself. */
const named = new Map<string, Labelled>()
for (const { name, type, typeVersion, parameters } of nodes) {
  const node = catalog.node(type, typeVersion)
  if (
    !node ||
    !isOffered(type) ||
    !node.description.credentials ||
    /httpRequest|langchain|Tool$|[wW]ebhook|wait|form/.test(type)
  )
    continue
  if (name.split(' ').length < 3 || name.startsWith(node.description.displayName)) continue
  // An old version may call its operation otherwise.
  const { id } = typeVersion === catalog.defaultVersion(type) ? actionFor(node, parameters) : { id: '' }
  named.set(name, { text: name, wanted: [[`${catalog.shortName(type)}:${id}`]] })
}

const ours = await flowjig()
for (const [set, needs] of Object.entries({
  'tuning needs': own('needs.txt'),
  'unseen needs': own('unseen-needs.txt'),
  'node names': [...named.values()],
})) {
  if (needs.length === 0) continue
  const times: number[] = []
  const count = { first: 0, three: 0, action: 0 }
  for (const { text, wanted } of needs) {
    const found = await timed(times, () => ours.search(text))
    const among = (most: number, byAction: boolean) =>
      Number(found.slice(0, most).some((each) => serves(each, wanted.flat(), byAction)))
    count.first += among(1, false)
    count.three += among(3, false)
    count.action += among(1, true)
    if (options.misses && !among(3, false)) console.log(`${text}: not ${wanted}`)
  }
  const [first, three, action] = Object.values(count).map((each) => share(each, needs.length))
  console.log(`search, ${set}: first ${first}, in three ${three}, first with its operation ${action}, ${ms(times)} ms`)
}

const servers = options.peer ? [ours, await n8nMcp(options.peer)] : [ours]
const offered = catalog.types.filter((type) => isOffered(type) && !type.endsWith('Tool'))
const used = nodes.map(({ type }) => type).filter((type) => offered.includes(type))
const lookUps = servers.map((server) => ({ server, tokens: new Map<string, number>(), times: [] as number[] }))
// The servers take turns, so that a busy machine slows both.
for (const type of offered) {
  for (const { server, tokens, times } of lookUps)
    tokens.set(type, countTokens(await timed(times, () => server.get(type))))
}
console.table(
  lookUps.map(({ server, tokens, times }) => ({
    [`get, ${offered.length} nodes`]: server.name,
    'mean tokens': mean([...tokens.values()]),
    ...(used.length > 0 && { 'weighted by use': mean(used.map((type) => tokens.get(type) ?? 0)) }),
    most: Math.max(...tokens.values()),
    'median ms': ms(times),
  })),
)

const readRequests = (path: string): Labelled[] =>
  /\.ya?ml$/.test(path)
    ? parse(readFileSync(path, 'utf8')).map(({ text }: Labelled) => ({ text, wanted: [] }))
    : readLabelled(path)
const runtime = createRuntime({ library: false })
const sets = [
  ['tuning requests', own('requests.txt')] as const,
  ['unseen requests', own('unseen-requests.jsonl')] as const,
  ...(options.requests ?? []).map((path) => [path, readRequests(path)] as const),
]
for (const [name, requests] of sets) {
  const [tokens, times]: [number[], number[]] = [[], []]
  const count = { needed: 0, types: 0, actions: 0, signatures: 0, whole: 0 }
  for (const { text, wanted } of requests) {
    tokens.push(countTokens(await timed(times, () => ours.prompt(text))))
    const { nodes } = await runtime.invoke(
      workflowPrompt,
      { description: text },
      { caller: localCaller('person', 'bench') },
    )
    const missed = (byAction: boolean) =>
      wanted.filter((labels) => !nodes.some((node) => serves(node, labels, byAction)))
    count.needed += wanted.length
    count.types += wanted.length - missed(false).length
    count.actions += wanted.length - missed(true).length
    count.signatures += wanted.filter((labels) =>
      nodes.some((node) => node.signature && serves(node, labels, true)),
    ).length
    count.whole += Number(missed(true).length === 0)
    if (options.misses && missed(true).length > 0) console.log(`${text}\n  lacks ${missed(true).join(' ')}`)
  }
  console.log(`prompt, ${name}: ${mean(tokens)} tokens on average, ${Math.max(...tokens)} at most, ${ms(times)} ms`)
  if (count.needed === 0) continue
  console.log(
    `  needed nodes ${share(count.types, count.needed)}, with their operation ${share(count.actions, count.needed)}, with its signature ${share(count.signatures, count.needed)}; requests with all ${share(count.whole, requests.length)}`,
  )
}
await Promise.all([runtime.close(), ...servers.map((server) => server.close())])

if (options.n8n) {
  const { compared, differing } = compareWithN8n(catalog, options.n8n, nodes)
  console.log(
    [
      `Parameters, inputs and outputs differ from n8n's own on ${differing.length} of ${compared} nodes`,
      ...differing.slice(0, 20),
    ].join('\n'),
  )
}
