import { z } from 'zod'

const ids = z.array(z.string()).nullish()
const map = z.record(z.string(), z.unknown())

const node = z.object({
  id: z.string(),
  kind: z.enum(['tool_call', 'skill_call', 'conditional', 'loop', 'control']),
  server: z.string().nullish(),
  tool: z.string().nullish(),
  skill_id: z.string().nullish(),
  args_template: map.nullish(),
  export_outputs: z.record(z.string(), z.string()).nullish(),
  depends_on: ids,
  error_strategy: z.enum(['fail_fast', 'skip_dependents', 'retry', 'continue']).nullish(),
  retry_config: z
    .object({ max_retries: z.int(), backoff_ms: z.int(), backoff_multiplier: z.number() })
    .partial()
    .nullish(),
  timeout_ms: z.int().nullish(),
  parameter_transform: z.object({ engine: z.string().nullish(), expression: z.string().nullish() }).nullish(),
  conditional_config: z
    .object({
      branches: z.array(
        z.object({ condition: z.string(), nodes: z.array(z.string()), description: z.string().nullish() }),
      ),
      default_branch: ids,
    })
    .nullish(),
  loop_config: z
    .object({
      type: z.enum(['for', 'while', 'for_range']),
      collection_path: z.string().nullish(),
      condition: z.string().nullish(),
      range_start: z.int().nullish(),
      range_end: z.int().nullish(),
      range_step: z.int().nullish(),
      body_nodes: ids,
      max_iterations: z.int().nullish(),
      iteration_var: z.string().nullish(),
    })
    .nullish(),
})

const end = z.string().optional()

/** As much of a SkillFlow skill as a macro needs. */
export const skillSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  description: z.string().optional(),
  tags: z.array(z.string()).optional(),
  inputs_schema: z.object({ properties: z.record(z.string(), map).optional(), required: ids }).optional(),
  graph: z.object({
    nodes: z.array(node).max(2000),
    edges: z
      .array(z.object({ from: end, to: end, from_node: end, to_node: end, condition: z.string().nullish() }))
      .nullish(),
    concurrency: z
      .object({
        mode: z.enum(['sequential', 'phased', 'full_parallel']).optional(),
        phases: z.record(z.string(), z.array(z.string())).nullish(),
        max_parallel: z.int().nullish(),
      })
      .nullish(),
  }),
})

export const sessionSchema = z.object({
  id: z.string(),
  started_at: z.string(),
  ended_at: z.string().nullish(),
  client_id: z.string().default('skillflow'),
  metadata: z.object({ name: z.string().nullish() }).nullish(),
  logs: z.array(
    z.object({
      server: z.string(),
      tool: z.string(),
      args: map,
      result_summary: z.looseObject({ content: z.array(z.looseObject({ type: z.string() })).optional() }).nullish(),
      error: z.string().nullish(),
      duration_ms: z.number().default(0),
      status: z.string(),
    }),
  ),
})

export type Skill = z.output<typeof skillSchema>
export type Node = z.output<typeof node>

/** The ids in each of a node's branches, with the default last, or in its loop's body. */
export function childrenOf({ kind, conditional_config: choice, loop_config: loop }: Node): string[][] {
  if (kind === 'loop') return [loop?.body_nodes ?? []]
  return kind === 'conditional'
    ? [...(choice?.branches ?? []).map(({ nodes }) => nodes), choice?.default_branch ?? []]
    : []
}
