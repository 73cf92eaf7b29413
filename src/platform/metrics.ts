import type { Database } from './database.ts'

/** Times are counted in buckets, eight to a doubling, so a percentile is within a tenth whatever the number of calls. */
const perDoubling = 8
const bucketOf = (ms: number) => Math.round(Math.log2(Math.max(ms, 0.001)) * perDoubling)

/** Minute 0 holds the totals of all time, which outlast the retention limit, as Prometheus's counters must. */
export const allTime = 0

export interface Count {
  bucket: number
  calls: number
  errors: number
  ms: number
}

/** Calls counted since the last write. */
export class Tally {
  readonly #counts = new Map<string, Count & { minute: number; name: string }>()

  add(name: string, endedAt: number, ms: number, failed: boolean): void {
    const minute = Math.floor(endedAt / 60_000)
    const bucket = bucketOf(ms)
    const key = `${minute} ${bucket} ${name}`
    const count = this.#counts.get(key) ?? { minute, name, bucket, calls: 0, errors: 0, ms: 0 }
    this.#counts.set(key, count)
    count.calls++
    count.errors += Number(failed)
    count.ms += ms
  }

  save(database: Database): void {
    const rows = [...this.#counts.values()].flatMap(({ minute, name, bucket, calls, errors, ms }) => [
      [minute, name, bucket, calls, errors, ms],
      [allTime, name, 0, calls, errors, ms],
    ])
    this.#counts.clear()
    database.run(
      `INSERT INTO metrics SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5
       FROM json_each(?) WHERE true
       ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, errors = errors + excluded.errors, ms = ms + excluded.ms`,
      JSON.stringify(rows),
    )
  }
}

const rounded = (value: number) => Number(value.toPrecision(3))

const total = (counts: Count[], field: keyof Count): number => counts.reduce((sum, count) => sum + count[field], 0)

/** The figures of counts that are sorted by bucket. */
export function summarise(counts: Count[], minutes: number) {
  const calls = total(counts, 'calls')
  const errors = total(counts, 'errors')
  const percentile = (share: number) => {
    let seen = 0
    for (const count of counts) {
      seen += count.calls
      if (seen >= calls * share) return rounded(count.ms / count.calls)
    }
    return 0
  }
  return {
    calls,
    errors,
    errorRate: calls && rounded(errors / calls),
    perMinute: rounded(calls / minutes),
    p50: percentile(0.5),
    p95: percentile(0.95),
    p99: percentile(0.99),
  }
}

/** The same counts, one bucket to a doubling, for a chart. */
export function distribution(counts: Count[]): { upToMs: number; calls: number }[] {
  const calls = new Map<number, number>()
  for (const count of counts) {
    const upToMs = 2 ** Math.ceil(count.bucket / perDoubling)
    calls.set(upToMs, (calls.get(upToMs) ?? 0) + count.calls)
  }
  return [...calls].map(([upToMs, calls]) => ({ upToMs, calls }))
}
