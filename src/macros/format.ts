import { z } from 'zod'
import { idForm, modes } from './names.ts'

export const formatVersion = 1

const errorStrategies = ['fail_fast', 'skip_dependents', 'continue', 'retry'] as const

/** The key that gives a step its kind, and the keys that go with it. */
const kinds = {
  tool: ['args', 'timeout_ms', 'retry', 'idempotent'],
  macro: ['args'],
  value: [],
  if: ['steps', 'else'],
  switch: ['else'],
  for: ['steps', 'as', 'collect', 'max_iterations', 'parallel'],
  range: ['steps', 'as', 'collect', 'max_iterations', 'parallel'],
  while: ['steps', 'collect', 'max_iterations'],
} satisfies Record<string, string[]>

export type Kind = keyof typeof kinds

const kindsIn = (step: object) => (Object.keys(kinds) as Kind[]).filter((kind) => kind in step)

const name = z.string().regex(/^[A-Za-z]\w{0,63}$/, 'Use a letter, then up to 63 letters, digits and underscores')
const condition = z.union([z.string().min(1), z.boolean()])
const bound = z.union([z.int(), z.string()])
const width = z.int().min(1).max(256)

const fields = z.strictObject({
  id: name.describe('Unique in this macro. Later steps read its result as @id.outputs.'),
  description: z.string().optional(),
  tool: z.string().min(1).optional().describe('Calls an upstream tool or a Flowjig operation.'),
  macro: z.string().regex(idForm).optional().describe('Runs another macro, with args as its inputs.'),
  value: z.unknown().optional().describe('Works out a value and calls nothing.'),
  if: condition.optional().describe('Runs steps when this holds, and otherwise else.'),
  for: z
    .union([z.string(), z.array(z.unknown())])
    .optional()
    .describe('Runs steps for each element of this list.'),
  range: z
    .strictObject({ from: bound.optional(), to: bound, step: bound.optional() })
    .optional()
    .describe('Runs steps for each number from `from` (0) up to but not including `to`.'),
  while: condition.optional().describe('Runs steps for as long as this holds.'),
  args: z.union([z.record(z.string(), z.unknown()), z.string()]).optional(),
  as: name.optional().describe('A second name for $loop.item, which loops inside this one can use.'),
  collect: z.unknown().optional().describe("What each iteration adds to the loop's outputs. Default: its last step's."),
  max_iterations: z.int().min(1).max(1_000_000).optional().describe('Needing more is an error.'),
  parallel: width.optional().describe('Iterations at once. Default: 1.'),
  depends_on: z.array(name).optional().describe('Steps to wait for, besides those whose results it reads.'),
  on_error: z.enum(errorStrategies).optional().describe('Default: fail_fast.'),
  retry: z
    .strictObject({
      max_retries: z.int().min(0).max(100).optional().describe('Default: 3.'),
      backoff_ms: z.int().min(0).optional().describe('The first wait. Default: 1000.'),
      backoff_multiplier: z.number().min(1).optional().describe('Default: 2.'),
    })
    .optional(),
  timeout_ms: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional()
    .describe('For each attempt.'),
  idempotent: z.boolean().optional().describe("Whether a repeat is harmless. Default: the tool's own annotations."),
})

export interface Step extends z.output<typeof fields> {
  switch?: { when: string | boolean; description?: string; steps: Step[] }[]
  steps?: Step[]
  else?: Step[]
}

function checkKeys(step: Step, context: z.RefinementCtx): void {
  const [kind, second] = kindsIn(step)
  if (!kind || second) return void context.addIssue(`A step has exactly one of: ${Object.keys(kinds).join(', ')}`)
  const own: string[] = kinds[kind]
  for (const key of new Set(Object.values(kinds).flat())) {
    if (key in step && !own.includes(key)) context.addIssue(`"${key}" does not go with "${kind}"`)
  }
  if (own.includes('steps') && !step.steps) context.addIssue(`"${kind}" needs "steps"`)
  if (step.on_error === 'retry' && kind !== 'tool') context.addIssue('Only a call of a tool can be retried')
}

const steps: z.ZodType<Step[]> = z.lazy(() => z.array(step)).meta({ id: 'steps' })

const step = fields
  .extend({
    switch: z
      .array(z.strictObject({ when: condition, description: z.string().optional(), steps }))
      .optional()
      .describe('Runs the first case that holds, and otherwise else.'),
    steps: steps.optional(),
    else: steps.optional(),
  })
  .superRefine(checkKeys)

const input = z
  .looseObject({
    description: z.string().optional(),
    default: z.unknown().optional(),
    optional: z.boolean().optional().describe('An input with no default is required unless this is set.'),
  })
  .describe('A JSON Schema.')

export const macroSchema = z.strictObject({
  format: z.literal(formatVersion).optional(),
  version: z.int().min(1).optional().describe('Goes up with each save.'),
  name: z.string().optional(),
  description: z.string().optional(),
  tags: z.array(z.string()).optional(),
  inputs: z.record(z.string().min(1), input).optional(),
  mode: z.enum(modes).optional().describe('Default: sequential.'),
  max_parallel: width.optional().describe('Calls at once. Default: 8.'),
  phases: z
    .array(z.array(name))
    .optional()
    .describe('For the phased mode: each phase ends before the next starts. Default: from the dependencies.'),
  steps,
  outputs: z.record(z.string(), z.unknown()).optional().describe('All that the caller gets back.'),
})

export type Macro = z.output<typeof macroSchema>

export const kindOf = (step: Step): Kind => kindsIn(step)[0] as Kind

export const isLoop = (step: Step): boolean => 'for' in step || 'range' in step || 'while' in step

/** A loop's body, or a branching step's choices with `else` last. */
export function blocksOf(step: Step): Step[][] {
  if (isLoop(step)) return [step.steps ?? []]
  const cases = step.switch?.map((each) => each.steps) ?? (step.steps && [step.steps])
  return cases ? [...cases, step.else ?? []] : []
}

export const conditionsOf = (step: Step): (string | boolean)[] =>
  step.switch?.map((each) => each.when) ?? [step.if ?? step.while ?? []].flat()

export const allSteps = (block: Step[]): Step[] => block.flatMap((each) => [each, ...blocksOf(each).flatMap(allSteps)])

export function inputSchemaOf({ inputs = {} }: Macro) {
  const entries = Object.entries(inputs)
  const required = entries.filter(([, each]) => !each.optional && each.default === undefined).map(([key]) => key)
  return {
    type: 'object' as const,
    properties: Object.fromEntries(entries.map(([key, { optional: _, ...schema }]) => [key, schema])),
    ...(required.length > 0 && { required }),
  }
}

/** Refuses unknown names, because a misspelt one would run the macro on the default in its place. */
export const inputParserOf = (macro: Macro): z.ZodType =>
  z.fromJSONSchema({ ...inputSchemaOf(macro), additionalProperties: false } as z.core.JSONSchema.JSONSchema)
