import { z } from 'zod'
import type { Capability } from '../../core/capability.ts'
import { operation } from '../../core/operation.ts'
import { isPath, workflowInput } from '../draft/input.ts'
import { localField, usesLocal } from '../n8n/settings.ts'
import { trialResult, trialText } from './result.ts'

const trial = operation({
  name: 'workflow_trial',
  description: 'Run a workflow on n8n with stand-ins for all nodes that reach outside. Shows data, requests and reply.',
  toolset: 'workflows',
  effect: 'write',
  commands: [{ usage: 'trial [workflow]', example: `flowjig trial greet.yaml --input '{"body":{"name":"Ada"}}'` }],
  input: z.object({
    workflow: workflowInput.optional(),
    id: z.string().min(1).optional().describe('Or a deployed one'),
    input: z.unknown().optional().describe('Trigger\'s item, e.g. {"body":…}'),
    outputs: z
      .record(z.string(), z.unknown())
      .optional()
      .describe('By node name or "GET /path": item(s), {$status,$body}, {$error} or {$output:branch}'),
    execution: z.string().min(1).optional().describe("Replay this one's data"),
    trigger: z.string().optional().describe('Start node'),
    real: z.array(z.string()).optional().describe('Nodes to really run'),
    timeout: z.int().min(1).max(3600).optional().describe('Seconds (30)'),
    local: localField,
  }),
  output: trialResult,
  local: (input) => usesLocal(input) || isPath(input.workflow),
  async approval(input, context) {
    if (!input.real?.length) return undefined
    const { realQuestion, subjectOf } = await import('./trial.ts')
    return { grant: 'real-nodes', question: await realQuestion(await subjectOf(context, input), input.real) }
  },
  async handler(input, context) {
    const start = Date.now()
    const { errorsIn, subjectOf, tryOut } = await import('./trial.ts')
    const subject = await subjectOf(context, input)
    const [issues, observed] = [await errorsIn(context, subject), await tryOut(context, subject, input)]
    return { ...(await import('./report.ts')).reportOf(observed, subject.workflow), issues, ms: Date.now() - start }
  },
  text: trialText,
  failed: ({ ok, issues }) => !ok || issues.length > 0,
})

const test = operation({
  name: 'workflow_test',
  description: 'Run the cases saved beside workflows, each as a trial.',
  effect: 'write',
  commands: [{ usage: 'test [paths...]', example: 'flowjig test workflows/ --local' }],
  input: z.object({
    paths: z.array(z.string()).default(['.']).describe('Workflows, their NAME.cases.yaml files, or folders'),
    local: localField,
  }),
  output: z.object({
    passed: z.number(),
    failed: z.number(),
    cases: z.array(
      z.object({ file: z.string(), name: z.string(), passed: z.boolean(), failures: z.array(z.string()) }),
    ),
  }),
  local: () => true,
  handler: async (input, context) => (await import('./suite.ts')).runCases(context, input),
  text: ({ passed, failed, cases }) =>
    [
      ...cases.flatMap(({ file, name, passed, failures }) => [
        `${passed ? 'pass' : 'FAIL'}  ${file}: ${name}`,
        ...failures.map((failure) => failure.replace(/^/gm, '      ')),
      ]),
      `${passed} passed, ${failed} failed.`,
    ].join('\n'),
  failed: ({ failed }) => failed > 0,
})

export const trialCapability = { toolset: 'workflows', operations: [trial, test] } satisfies Capability
