import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import { FlowjigError } from '../../core/errors.ts'
import { operation } from '../../core/operation.ts'
import { auditEvent, severities } from '../../platform/audit.ts'
import { findEvents } from '../../platform/audit-trail.ts'
import { writeNewFile } from '../../platform/files.ts'

const unitMs = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

const moment = z.string().transform((text, context) => {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim()) ?? []
  if (unit) return Date.now() - Number(amount) * unitMs[unit as keyof typeof unitMs]
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN
  if (Number.isNaN(time)) context.addIssue('Expected a time such as 2027-01-04T09:00Z, or an age such as 15m, 2h or 7d')
  return time
})

const filter = z.object({
  since: moment.optional().describe('A time, or an age such as 15m, 2h or 7d.'),
  until: moment.optional().describe('A time or an age.'),
  severity: z.enum(severities).optional().describe('The least severity.'),
  kind: auditEvent.shape.kind.optional().describe("Flowjig's own calls, proxied ones, runs, connections or refusals."),
  actor: z.string().optional().describe('cli, mcp, sdk, or a token as "name (id)". * is a wildcard.'),
  name: z.string().optional().describe('An operation, tool or upstream. * is a wildcard.'),
})

const list = operation({
  name: 'audit_list',
  description: 'List audit events, newest first.',
  input: filter.extend({
    limit: z.int().min(1).max(10_000).default(50).describe('The most events.'),
    before: z.int().optional().describe('Go on from here: the `next` of an earlier page.'),
  }),
  output: z.object({ events: z.array(auditEvent), next: z.int().optional() }),
  effect: 'read',
  // Events hold the start of other callers' inputs.
  role: 'admin',
  toolset: 'admin',
  commands: [{ usage: 'audit list', example: 'flowjig audit list --since 2h --severity warning' }],
  handler({ limit, ...filter }, context) {
    const found = findEvents(context, filter, limit + 1, 'DESC')
    return { events: found.slice(0, limit), next: found.length > limit ? found[limit - 1]?.id : undefined }
  },
  text: ({ events, next }) =>
    [
      ...events.map(({ time, severity, actor, name, outcome, ms, message }) =>
        [time, severity, actor, name, outcome, ms && `${ms.toFixed(1)} ms`, message?.split('\n')[0]]
          .filter(Boolean)
          .join('  '),
      ),
      ...(next ? [`There are more, before ${next}.`] : []),
    ].join('\n') || 'No event fits.',
})

const pageSize = 5000
const maxInline = 250_000

const exportEvents = operation({
  name: 'audit_export',
  description: 'Export audit events as JSON Lines, oldest first.',
  input: filter.extend({
    path: z.string().optional().describe('A new file to write. Without it the lines are returned.'),
  }),
  output: z.object({ events: z.int(), path: z.string().optional(), lines: z.string().optional() }),
  effect: 'read',
  role: 'admin',
  commands: [{ usage: 'audit export [path]', example: 'flowjig audit export audit.jsonl --since 7d' }],
  local: ({ path }) => path !== undefined,
  async handler({ path, ...filter }, context) {
    const before = (findEvents(context, {}, 1, 'DESC')[0]?.id ?? 0) + 1
    let [events, lines, after] = [0, '', 0]
    async function* pages() {
      for (let full = true; full; await setImmediate(undefined, { signal: context.signal })) {
        const page = findEvents(context, { ...filter, before, after }, pageSize, 'ASC')
        events += page.length
        after = page.at(-1)?.id ?? after
        full = page.length === pageSize
        yield page.map((event) => `${JSON.stringify(event)}\n`).join('')
      }
    }
    if (path !== undefined) {
      await writeNewFile(path, pages())
      return { events, path }
    }
    for await (const page of pages()) {
      lines += page
      if (events > maxInline) {
        throw new FlowjigError('limit', `Over ${maxInline} events fit. Export a shorter time, or to a file.`)
      }
    }
    return { events, lines }
  },
  text: ({ events, path, lines }) => lines ?? `Wrote ${events} events to ${path}.`,
})

export const auditOperations = [list, exportEvents]
