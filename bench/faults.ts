import { isDeepStrictEqual, parseArgs } from 'node:util'
import { Services } from '../src/core/services.ts'
import { loadChecker } from '../src/workflows/rules/checker.ts'
import { formatIssue, type Issue, isValid, unchecked } from '../src/workflows/rules/issue.ts'
import type { Workflow } from '../src/workflows/workflow.ts'
import { median } from './common/median.ts'
import { type Fault, readFaults } from './faults/data.ts'
import { n8nMcp } from './faults/n8n-mcp.ts'
import { joined } from './faults/scale.ts'

const usage = `Usage: npm run bench -- faults DATA [--peer N8N_MCP_FOLDER]
  --sound error|warning|RULE   list those findings on the sound workflows
  --misses all|KIND            list the faults that are not blocked, or are misrepaired`

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { peer: { type: 'string' }, sound: { type: 'string' }, misses: { type: 'string' } },
})
if (!positionals[0]) throw new Error(usage)

const { sound, faults } = readFaults(positionals[0])
// The built package, as users run it. Its catalogue is opened before the clock starts, as the peer's database is.
const built: typeof import('../src/surfaces/sdk/index.ts') = await import(
  new URL('../dist/index.js', import.meta.url).href
)
const check = async (workflow: unknown) => (await built.validateWorkflow(workflow as Workflow)).issues
await check({})
const { repair } = await loadChecker(new Services({}).scope('default'))

const tool = (name: string, run: (workflow: unknown) => Promise<Issue[]>) => ({
  name,
  run,
  issues: new Map<Workflow, Issue[]>(),
  times: [] as number[],
  crashes: 0,
})
type Tool = ReturnType<typeof tool>

const flowjig = tool('Flowjig', check)
const tools = options.peer ? [flowjig, tool('n8n-mcp', await n8nMcp(options.peer))] : [flowjig]

// The tools take turns at 50 workflows each, so that a busy machine slows both. Each gets a fresh copy, once.
const all = [...sound, ...faults]
for (let from = 0; from < all.length; from += 50) {
  for (const each of tools) {
    for (const { workflow } of all.slice(from, from + 50)) {
      const copy = JSON.parse(JSON.stringify(workflow))
      const start = performance.now()
      try {
        const issues = await each.run(copy)
        each.times.push(performance.now() - start)
        each.issues.set(workflow, issues)
        if (issues.some(({ rule }) => rule === unchecked)) each.crashes++
      } catch (error) {
        each.crashes++
        if (each === flowjig) console.error(error)
      }
    }
  }
}

const without = (issues: Issue[] = [], known: Issue[] = []) =>
  issues.filter((issue) => issue.severity !== 'info' && !known.some((other) => isDeepStrictEqual(issue, other)))
const newIssues = ({ issues }: Tool, fault: Fault) =>
  without(issues.get(fault.workflow), issues.get(fault.original.workflow))
const flagged = (by: Tool) => (fault: Fault) => newIssues(by, fault).length > 0
const blocked = (by: Tool) => (fault: Fault) => !isValid(newIssues(by, fault))

const outcomes = new Map(
  faults.map((fault) => {
    const [mended, original] = [repair(fault.workflow), repair(fault.original.workflow)]
    const parts = ({ workflow }: typeof mended) => [workflow.nodes, workflow.connections]
    if (isDeepStrictEqual(parts(mended), parts(original))) return [fault, 'restored']
    const gone = flagged(flowjig)(fault) && without(mended.issues, original.issues).length === 0
    return [fault, gone ? 'misrepaired' : 'left']
  }),
)

const share = <T>(items: T[], test: (item: T) => boolean) =>
  `${((100 * items.filter(test).length) / items.length).toFixed(1)}%`
const repaired = (some: Fault[], outcome: string) => share(some, (fault) => outcomes.get(fault) === outcome)
const onSound = ({ issues }: Tool) =>
  sound.flatMap(({ id, workflow }) => (issues.get(workflow) ?? []).map((issue) => ({ id, ...issue })))
const table = <T>(items: T[], name: (item: T) => string, row: (item: T) => object) =>
  console.table(Object.fromEntries(items.map((item) => [name(item), row(item)])))

async function figures(): Promise<void> {
  table([...new Set(faults.map(({ kind }) => kind))], String, (kind) => {
    const some = faults.filter((fault) => fault.kind === kind)
    const caught = (by: Tool) => `${share(some, flagged(by))} / ${share(some, blocked(by))}`
    return {
      ...Object.fromEntries(tools.map((by) => [`${by.name}: flagged / blocked`, caught(by)])),
      restored: repaired(some, 'restored'),
      misrepaired: repaired(some, 'misrepaired'),
    }
  })
  const found = onSound(flowjig)
  table([...new Set(found.map(({ rule }) => rule))].sort(), String, (id) => {
    const of = (wanted: string) => found.filter(({ rule, severity }) => rule === id && severity === wanted)
    return { 'sound workflows refused': new Set(of('error').map(({ id }) => id)).size, warnings: of('warning').length }
  })
  table(
    tools,
    ({ name }) => name,
    (by) => ({
      flagged: share(faults, flagged(by)),
      blocked: share(faults, blocked(by)),
      refused: share(sound, ({ workflow }) => !isValid(by.issues.get(workflow) ?? [])),
      warnings: (onSound(by).filter(({ severity }) => severity === 'warning').length / sound.length).toFixed(2),
      crashes: by.crashes,
      ...(by === flowjig && { restored: repaired(faults, 'restored'), misrepaired: repaired(faults, 'misrepaired') }),
      'median ms': median(by.times).toFixed(3),
      "times Flowjig's": (median(by.times) / median(flowjig.times)).toFixed(1),
    }),
  )
  const workflows = sound.map(({ workflow }) => workflow)
  const sizes: Record<number, object> = {}
  for (const size of [250, 500, 1000, 2000]) {
    const workflow = joined(workflows, size)
    const times = []
    while (times.length < 7) {
      const start = performance.now()
      await check(workflow)
      times.push(performance.now() - start)
    }
    const { length: nodes } = workflow.nodes
    sizes[nodes] = { ms: median(times).toFixed(1), 'µs a node': ((1000 * median(times)) / nodes).toFixed(0) }
  }
  console.table(sizes)
}

if (options.sound) {
  const wanted = options.sound.split(',')
  const found = onSound(flowjig).filter(({ rule, severity }) => wanted.includes(rule) || wanted.includes(severity))
  for (const issue of found.sort((a, b) => a.rule.localeCompare(b.rule))) console.log(issue.id, formatIssue(issue))
} else if (options.misses) {
  for (const fault of faults.filter(({ kind }) => [kind, 'all'].includes(options.misses ?? ''))) {
    const miss = !flagged(flowjig)(fault) ? 'missed' : !blocked(flowjig)(fault) ? 'not blocked' : outcomes.get(fault)
    if (miss === 'restored' || miss === 'left') continue
    console.log(
      `${fault.kind} ${miss}: ${fault.original.id} "${fault.node}"`,
      JSON.stringify(fault.patch).slice(0, 240),
    )
  }
} else await figures()
