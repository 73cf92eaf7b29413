import { z } from 'zod'
import { count } from '../../core/values.ts'
import { diagnosis, diagnosisLines } from '../n8n/shapes.ts'
import { formatIssue, issueSchema } from '../rules/issue.ts'

export const treatments = ['trigger', 'ran', 'stand-in', 'real', 'skipped'] as const

const step = z.object({
  node: z.string(),
  how: z.enum(treatments),
  runs: z.number(),
  items: z.number(),
  branches: z.record(z.string(), z.number()).optional().describe('How many items left by each output.'),
  sample: z.unknown().optional().describe('Its first item, cut down.'),
  guessed: z.boolean().describe('Whether its output was made up, as none was given.'),
  calls: z.number().describe('How many times it would have reached outside.'),
  sent: z.array(z.record(z.string(), z.unknown())).describe('What it would have sent: the first 20 calls.'),
})

export const trialResult = z.object({
  ok: z.boolean().describe('Whether the run ended without an error.'),
  error: diagnosis.optional(),
  steps: z.array(step).describe('The nodes that ran, in order.'),
  response: z.object({ status: z.number(), body: z.unknown() }).optional().describe('What the caller would have got.'),
  empty: z.array(z.object({ node: z.string(), parameter: z.string(), expression: z.string(), items: z.number() })),
  notReached: z.array(z.string()),
  issues: z.array(issueSchema).describe('Errors that checking finds, which a stand-in could hide.'),
  ms: z.number(),
})

type Step = z.output<typeof step>

const shownCalls = 3

function sentLine({ method, url, ...rest }: Step['sent'][number]): string {
  if (!method || !url) return JSON.stringify({ method, url, ...rest })
  const { body, ...others } = rest
  const more = Object.keys(others).length > 0 ? JSON.stringify(others) : undefined
  return [method, url, JSON.stringify(body), more].filter(Boolean).join(' ')
}

function stepLines({ node, how, runs, items, branches, sample, guessed, calls, sent }: Step, before?: Step): string[] {
  const marks = [how !== 'ran' && how !== 'trigger' && how, guessed && 'guessed', runs > 1 && `${runs} runs`].filter(
    Boolean,
  )
  const ways = Object.entries(branches ?? {}).map(([name, number]) => `${name} ${number}`)
  const shown = JSON.stringify(sample)
  const data = shown && shown !== JSON.stringify(before?.sample) ? ` ${shown}` : ''
  return [
    `${node}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}: ${ways.join(', ') || count(items, 'item')}${data}`,
    ...sent.slice(0, shownCalls).map((each) => `  ${how === 'real' ? 'sent' : 'would send'} ${sentLine(each)}`),
    ...(calls > shownCalls ? [`  and ${calls - shownCalls} more`] : []),
  ]
}

export function trialText({ error, steps, response, empty, notReached, issues }: z.output<typeof trialResult>): string {
  const doubtful = (error || empty.length > 0) && steps.some(({ guessed, items }) => guessed && items > 0)
  // Made-up data is worth its tokens only where it may explain something.
  const shown = steps.map((each) => (each.guessed && !doubtful ? { ...each, sample: undefined } : each))
  return [
    ...shown.flatMap((each, at) => stepLines(each, shown[at - 1])),
    ...(notReached.length > 0 ? [`Not reached: ${notReached.join(', ')}`] : []),
    ...(response ? [`Response: ${response.status} ${JSON.stringify(response.body)}`] : []),
    ...empty.map(({ node, parameter, expression }) => `Empty: "${node}" ${parameter}: {{ ${expression} }}`),
    ...issues.map(formatIssue),
    ...(error ? diagnosisLines(error) : ['Ran to the end.']),
    ...(doubtful ? ['The guessed data may be the cause: give input or outputs for those nodes.'] : []),
  ].join('\n')
}
