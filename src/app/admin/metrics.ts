import { z } from 'zod'
import { type Context, operation } from '../../core/operation.ts'
import { activity } from '../../core/runtime.ts'
import { flushedTrail } from '../../platform/audit-trail.ts'
import { allTime, type Count, distribution, summarise } from '../../platform/metrics.ts'

const figures = z.object({
  calls: z.int(),
  errors: z.int(),
  errorRate: z.number(),
  perMinute: z.number(),
  p50: z.number().describe('Milliseconds.'),
  p95: z.number(),
  p99: z.number(),
})

const report = figures.extend({
  minutes: z.int(),
  inFlight: z.int().describe('Other calls under way in this process.'),
  memory: z.object({ rss: z.int(), heapUsed: z.int() }).describe('Bytes, of this process.'),
  operations: z.array(figures.extend({ name: z.string() })).describe('The most called first.'),
  timeline: z.array(figures.extend({ time: z.iso.datetime() })).describe('Up to 60 equal steps, oldest first.'),
  distribution: z.array(z.object({ upToMs: z.number(), calls: z.int() })),
  prometheus: z.string().optional(),
})
type Report = z.output<typeof report>

const named = (except: string[]) => `name GLOB ?${' AND name NOT GLOB ?'.repeat(except.length)}`

function measure(context: Context, minutes: number, name: string, except: string[]): Report {
  const database = flushedTrail(context)
  const now = Date.now() / 60_000
  const first = Math.floor(now) - minutes + 1
  const grouped = (key: string) => {
    const rows = database.all<Count & { key: string | number }>(
      `SELECT ${key} AS key, bucket, sum(calls) AS calls, sum(errors) AS errors, sum(ms) AS ms FROM metrics
       WHERE minute >= ? AND ${named(except)} GROUP BY key, bucket ORDER BY bucket`,
      first,
      name,
      ...except,
    )
    const groups = new Map<string | number, Count[]>()
    for (const row of rows) groups.get(row.key)?.push(row) ?? groups.set(row.key, [row])
    return groups
  }
  // The minute that is under way counts for as much of it as has passed.
  const elapsed = Math.max(now - first, 1 / 60)
  const step = Math.ceil(minutes / 60)
  const steps = grouped(`(minute - ${first}) / ${step}`)
  const byName = grouped('name')
  const all = [...byName.values()].flat().sort((a, b) => a.bucket - b.bucket)
  const { rss, heapUsed } = process.memoryUsage()
  return {
    minutes,
    ...summarise(all, elapsed),
    inFlight: Math.max(context.use(activity).inFlight - 1, 0),
    memory: { rss, heapUsed },
    operations: [...byName]
      .map(([name, counts]) => ({ name: String(name), ...summarise(counts, elapsed) }))
      .sort((a, b) => b.calls - a.calls),
    timeline: Array.from({ length: Math.ceil(minutes / step) }, (_, index) => ({
      time: new Date((first + index * step) * 60_000).toISOString(),
      ...summarise(steps.get(index) ?? [], step),
    })),
    distribution: distribution(all),
  }
}

/** Prometheus's text format. Counters are of all time, and quantiles of the report's minutes. */
function prometheusOf(
  { operations, inFlight, memory }: Report,
  context: Context,
  name: string,
  except: string[],
): string {
  const sql = `SELECT * FROM metrics WHERE minute = ? AND ${named(except)}`
  const totals = flushedTrail(context).all<Count & { name: string }>(sql, allTime, name, ...except)
  const label = (name: string) => `operation="${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
  const family = (name: string, type: string, help: string, samples: string[]) =>
    [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...samples.map((sample) => name + sample), ''].join('\n')
  const seconds = (ms: number) => Number((ms / 1000).toPrecision(9))
  const quantiles = operations.flatMap(({ name, p50, p95, p99 }) =>
    Object.entries({ 0.5: p50, 0.95: p95, 0.99: p99 }).map(
      ([at, ms]) => `{${label(name)},quantile="${at}"} ${seconds(ms)}`,
    ),
  )
  return [
    family('flowjig_call_duration_seconds', 'summary', 'How long calls took.', [
      ...quantiles,
      ...totals.flatMap(({ name, calls, ms }) => [
        `_sum{${label(name)}} ${seconds(ms)}`,
        `_count{${label(name)}} ${calls}`,
      ]),
    ]),
    family(
      'flowjig_call_errors_total',
      'counter',
      'Calls that failed.',
      totals.map(({ name, errors }) => `{${label(name)}} ${errors}`),
    ),
    family('flowjig_calls_in_flight', 'gauge', 'Calls under way.', [` ${inFlight}`]),
    family('process_resident_memory_bytes', 'gauge', 'Resident memory.', [` ${memory.rss}`]),
    family('nodejs_heap_size_used_bytes', 'gauge', 'Heap in use.', [` ${memory.heapUsed}`]),
  ].join('')
}

const line = ({ calls, errors, p50, p95, p99 }: z.output<typeof figures>) =>
  `${calls} calls, ${errors} errors, p50 ${p50} ms, p95 ${p95} ms, p99 ${p99} ms`

export const metrics = operation({
  name: 'metrics',
  description: 'Report throughput, error rate, percentiles, calls in flight and memory.',
  input: z.object({
    minutes: z.int().min(1).max(525_600).default(60).describe('How far back to look.'),
    name: z.string().default('*').describe('Only these operations or tools. * is a wildcard.'),
    except: z.array(z.string()).max(100).default([]).describe('And none of these.'),
    prometheus: z.boolean().default(false).describe("Give Prometheus's text format."),
  }),
  output: report,
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'metrics', example: 'flowjig metrics --minutes 15' }],
  handler({ minutes, name, except, prometheus }, context) {
    const measured = measure(context, minutes, name, except)
    return prometheus ? { ...measured, prometheus: prometheusOf(measured, context, name, except) } : measured
  },
  text: (report) =>
    report.prometheus ??
    [
      `Last ${report.minutes} minutes: ${line(report)}`,
      `${report.perMinute} calls a minute, ${(report.errorRate * 100).toFixed(1)}% errors`,
      `This process: ${report.inFlight} in flight, ${Math.round(report.memory.rss / 2 ** 20)} MiB`,
      ...report.operations.slice(0, 20).map((each) => `  ${each.name}: ${line(each)}`),
    ].join('\n'),
})
