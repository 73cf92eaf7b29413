import { z } from 'zod'
import type { ToolResult } from '../core/tool.ts'
import { clip } from '../core/values.ts'
import { runStatuses, stepStatuses } from './names.ts'
import { values } from './shapes.ts'

export const stepShape = z.object({
  key: z.string().describe('The step and its iteration, such as each[3]/read.'),
  step: z.string(),
  kind: z.string(),
  tool: z.string().optional().describe('The tool or macro that it calls.'),
  status: z.enum(stepStatuses),
  attempts: z.number().optional(),
  startedAt: z.string(),
  ms: z.number().optional(),
  branch: z.number().optional().describe('The branch taken, counted from 0, with else last.'),
  iterations: z.number().optional(),
  args: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  clipped: z.boolean().optional().describe('Its arguments or result are cut short. Ask for this key to get all.'),
})

export type StepView = z.output<typeof stepShape>

export function describeStep({ key, tool, status, attempts = 1, ms, args, error }: StepView): string {
  const notes = [status, attempts > 1 && `${attempts} attempts`, ms && `${ms} ms`].filter(Boolean).join(', ')
  return [key, tool, tool && args && clip(args, 200), `(${notes})`, error && clip(error, 300)].filter(Boolean).join(' ')
}

export const replyShape = z.object({
  runId: z.string(),
  status: z.enum(runStatuses),
  outputs: values.describe("The macro's declared outputs, once it has come to its end."),
  error: z.string().optional(),
  steps: z.array(stepShape).optional().describe('In a dry run, what would be called.'),
})

export type Reply = z.output<typeof replyShape>

type Block = NonNullable<ToolResult['content']>[number]

const payloads = new Map(Object.entries({ image: 'data', audio: 'data', resource: 'resource', resource_link: 'uri' }))

/** An image, a sound or a resource, as MCP carries it. */
export function isMedia(value: unknown): value is Block {
  const payload = payloads.get((value as Block | null)?.type ?? '')
  return payload !== undefined && payload in (value as Block)
}

/** Media goes to the host as content of its own, and the text says only that it is there. */
export function contentOf({ steps, ...reply }: Partial<Reply>): { text: string; media: Block[] } {
  const media: Block[] = []
  const json = JSON.stringify(reply, (_, value) => (isMedia(value) ? `[${value.type} ${media.push(value)}]` : value))
  return {
    text: [json, ...(steps ? ['A dry run: planned steps were not called.', ...steps.map(describeStep)] : [])].join(
      '\n',
    ),
    media,
  }
}

export const wentWrong = ({ status }: { status: string }): boolean => status !== 'success' && status !== 'running'
