// Every operation through each interface that has it, at the usual size and at ten times that.
import { parseArgs } from 'node:util'
import { createRuntime } from '../src/app/app.ts'
import { messageOf } from '../src/core/errors.ts'
import type { Operation } from '../src/core/operation.ts'
import type { Case } from './operations/case.ts'
import { cases, untimed } from './operations/cases.ts'
import { type Interface, interfaceNames } from './operations/interfaces.ts'
import { openSite, type Site } from './operations/site.ts'

const { positionals: wanted } = parseArgs({ allowPositionals: true })
if (!process.env.N8N_BASE_URL || !process.env.N8N_API_KEY) {
  throw new Error('Usage: N8N_BASE_URL=… N8N_API_KEY=… npm run bench -- operations [PART_OF_A_NAME…]')
}
const operations = [...createRuntime().operations.values()].filter(
  ({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)),
)

/** The best of up to seven calls, which a busy machine disturbs least. A slow case stops at the fewest allowed. */
async function best(operation: Operation, { input }: Case, through: Interface, site: Site): Promise<number> {
  const times: number[] = []
  const until = performance.now() + 100
  while (times.length < through.fewestCalls || (times.length < 7 && performance.now() < until)) {
    const given = await input(site, through)
    const start = performance.now()
    await through.call(operation, given)
    times.push(performance.now() - start)
  }
  return Math.min(...times)
}

/** By operation and then interface: the milliseconds at each size. */
const rows = new Map<string, Record<string, number[]>>()
const failures: string[] = []
for (const scale of [1, 10]) {
  const site = await openSite(scale)
  try {
    for (const operation of operations) {
      const found = cases[operation.name]
      if (!found || (scale > 1 && !found.sized)) continue
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${scale}× ${operation.name}\r`)
      const row = rows.get(operation.name) ?? {}
      rows.set(operation.name, row)
      for (const through of site.interfaces.filter(({ has }) => has(operation))) {
        const ms = await best(operation, found, through, site).catch((error) => {
          failures.push(`${operation.name} through ${through.name} at ${scale}×: ${messageOf(error).slice(0, 300)}`)
          return Number.NaN
        })
        row[through.name] = [...(row[through.name] ?? []), ms]
      }
    }
  } finally {
    await site.close()
  }
}

const figure = (ms: number) => ms.toFixed(ms < 10 ? 1 : 0)
const line = (name: string, cell: (column: string) => string) =>
  console.log(name.padEnd(22) + interfaceNames.map((column) => cell(column).padStart(16)).join(''))
// Every CLI call pays for the same start, so the SDK's time tells operations apart.
const cost = (row: Record<string, number[]>) => row.SDK?.at(-1) || 0

line('ms, usual / 10×', String)
for (const [name, row] of [...rows].sort(([, a], [, b]) => cost(b) - cost(a))) {
  line(name, (column) => row[column]?.map(figure).join(' / ') ?? '')
}
line('median, usual', (column) => {
  const times = [...rows.values()].flatMap((row) => row[column]?.[0] || []).sort((a, b) => a - b)
  return `${figure(times[times.length >> 1] ?? 0)} of ${times.length}`
})
for (const { name } of operations.filter(({ name }) => !cases[name])) {
  if (untimed[name]) console.log(`Untimed: ${name} ${untimed[name]}.`)
  else failures.push(`${name} has neither a case nor a reason in bench/operations/cases.ts.`)
}
for (const failure of failures) console.error(`Failed: ${failure}`)
process.exit(failures.length > 0 ? 1 : 0)
