import { z } from 'zod'
import { operation } from '../core/operation.ts'
import { route } from './schemas.ts'

const days = z.number().positive().optional().describe('Only this many days back.')
const tally = (mean: string) =>
  z.array(z.object({ name: z.string(), count: z.number(), mean: z.number().describe(mean) }))

function table(title: string, rows: z.output<ReturnType<typeof tally>>): string[] {
  const line = ({ name, count, mean }: (typeof rows)[number]) =>
    `${String(count).padStart(6)}  ${mean.toFixed(2)}  ${name}`
  return rows.length > 0 ? ['', title, ...rows.map(line)] : []
}

export const skillReport = operation({
  name: 'skill_report',
  description: 'Show what routing chose: top skills, routes, modes, mean scores and penalties.',
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'skill report', example: 'flowjig skill report --days 7' }],
  input: z.object({ days, limit: z.int().min(1).default(10).describe('Rows in each list.') }),
  output: z.object({
    decisions: z.number(),
    unmatched: z.number().describe('Requests that no skill fitted.'),
    confirmed: z.number(),
    corrected: z.number().describe('Confirmed requests whose main skill had been another.'),
    skills: tally('Its mean score.'),
    routes: tally("The main skill's mean score."),
    modes: tally("The main skill's mean score."),
    penalties: tally('The mean score that it lost.'),
  }),
  handler: async (input, context) => (await import('./trail.ts')).report(context, input),
  text: ({ decisions, unmatched, confirmed, corrected, skills, routes, modes, penalties }) =>
    [
      `Routed: ${decisions}. No skill fitted: ${unmatched}. Confirmed: ${confirmed}, of which corrected: ${corrected}.`,
      ...table('Skills (times, mean score)', skills),
      ...table('Routes (times, mean score)', routes),
      ...table('Modes (times, mean score)', modes),
      ...table('Penalties (times, mean penalty)', penalties),
    ].join('\n'),
})

export const skillTrail = operation({
  name: 'skill_trail',
  description: 'Print the routing decisions as JSON Lines, oldest first.',
  effect: 'read',
  commands: [{ usage: 'skill trail', example: 'flowjig skill trail --days 7 > decisions.jsonl' }],
  input: z.object({ days, limit: z.int().min(1).optional().describe('Only the latest so many.') }),
  output: z.object({
    decisions: z.array(
      route.omit({ rules: true }).extend({ at: z.string(), query: z.string(), confirmed: z.string().optional() }),
    ),
  }),
  handler: async (input, context) => ({ decisions: (await import('./trail.ts')).decisions(context, input) }),
  text: ({ decisions }) => decisions.map((decision) => JSON.stringify(decision)).join('\n'),
})
