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
    const { subjectOf, tryOut } = await import('./trial.ts')
    const subject = await subjectOf(context, input)
    const [observed, { check }] = await Promise.all([
      tryOut(context, subject, input),
      import('../rules/checker.ts').then(({ loadChecker }) => loadChecker(context)),
    ])
    const issues = check(subject.workflow).filter(({ severity }) => severity === 'error')
    return { ...(await import('./report.ts')).reportOf(observed), issues, ms: Date.now() - start }
  },
  text: trialText,
  failed: ({ ok, issues }) => !ok || issues.length > 0,
})

export const trialCapability: Capability = { toolset: 'workflows', operations: [trial] }
