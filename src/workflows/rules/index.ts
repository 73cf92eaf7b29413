import { z } from 'zod'
import type { Capability } from '../../core/capability.ts'
import { operation } from '../../core/operation.ts'
import { isPath, workflowInput } from '../draft/input.ts'
import { localField } from '../n8n/settings.ts'
import { fileReport, reply } from './commands/text.ts'
import { changeSchema, issueSchema, isValid, locatedSchema, severities } from './issue.ts'
import { rulesSettings } from './settings.ts'

const valid = z.boolean().describe('Whether no error is left.')
const failed = ({ valid }: { valid: boolean }) => !valid
const checked = z.number().describe('How many workflows were read.')

const workflowValidate = operation({
  name: 'workflow_validate',
  description:
    'Check a workflow for what would fail or run wrongly. Mends what has one right answer and returns that version.',
  input: z.object({ workflow: workflowInput }),
  output: z.object({
    valid,
    issues: z.array(issueSchema).describe('What is left after repair.'),
    fixes: z.array(changeSchema),
    workflow: z.string().optional().describe('The repaired text, in the form that it came in, if anything was mended.'),
  }),
  effect: 'read',
  toolset: 'workflows',
  local: ({ workflow }) => isPath(workflow),
  async handler(input, context) {
    const { source, workflow, fixes, issues } = await (await import('./validate.ts')).mend(context, input.workflow)
    const repaired = fixes.length > 0 && { workflow: await source.rewrite(workflow) }
    return { valid: isValid(issues), issues, fixes, ...repaired }
  },
  text: reply,
  failed,
})

const workflowCheck = operation({
  name: 'workflow_check',
  description: 'Check workflow files, folders and deployed workflows for what would fail or run wrongly.',
  input: z.object({
    targets: z.array(z.string().min(1)).min(1).describe('Drafts, n8n JSON files, folders of them, or ids on your n8n.'),
    format: z.enum(['text', 'sarif']).default('text').describe('Code frames, or a SARIF log for code scanning.'),
    local: localField,
  }),
  output: z.object({
    valid,
    checked,
    issues: z.array(locatedSchema),
    sarif: z.record(z.string(), z.unknown()).optional(),
  }),
  effect: 'read',
  commands: [{ usage: 'validate <targets...>', example: 'flowjig validate workflows/ --format sarif' }],
  local: () => true,
  async handler({ targets, format, local }, context) {
    const found = await (await import('./commands/check-files.ts')).checkTargets(context, targets, local)
    const sarif = format === 'sarif' && { sarif: (await import('./commands/sarif.ts')).sarifOf(found.issues) }
    return { valid: isValid(found.issues), ...found, ...sarif }
  },
  text: (output) => (output.sarif ? JSON.stringify(output.sarif, null, 2) : fileReport(output)),
  failed,
})

const workflowFix = operation({
  name: 'workflow_fix',
  description: 'Mend, in place, the mistakes in workflow files that have exactly one right answer.',
  input: z.object({
    targets: z.array(z.string().min(1)).min(1).describe('Drafts, n8n JSON files, or folders of them.'),
    dryRun: z.boolean().default(false).describe('List the changes, and write nothing.'),
  }),
  output: z.object({
    valid,
    checked,
    dryRun: z.boolean(),
    fixes: z.array(changeSchema.extend({ source: z.string() })),
    issues: z.array(locatedSchema).describe('What is left.'),
  }),
  effect: 'write',
  commands: [{ usage: 'fix <targets...>', example: 'flowjig fix order.yaml' }],
  local: () => true,
  async handler({ targets, dryRun }, context) {
    const result = await (await import('./commands/fix-files.ts')).fixTargets(context, targets, dryRun)
    return { valid: isValid(result.issues), dryRun, ...result }
  },
  text: fileReport,
  failed,
})

const ruleList = operation({
  name: 'rule_list',
  description: 'List the rules that workflows are checked against.',
  input: z.object({}),
  output: z.object({
    rules: z.array(
      z.object({
        id: z.string(),
        severity: z.enum(severities),
        description: z.string(),
        repair: z.string().optional(),
        enabled: z.boolean(),
      }),
    ),
  }),
  effect: 'read',
  toolset: 'admin',
  commands: [{ usage: 'rules', example: 'flowjig rules' }],
  async handler(_, context) {
    const off = context.use(rulesSettings).disabledRules
    const { rules } = await import('./list.ts')
    return { rules: rules.map(({ check, ...rule }) => ({ ...rule, enabled: !off.includes(rule.id) })) }
  },
  text: ({ rules }) =>
    rules
      .map(({ id, severity, description, repair, enabled }) =>
        [`${id} (${enabled ? severity : 'off'})`, description, ...(repair ? [`Repair: ${repair}`] : [])].join('\n  '),
      )
      .join('\n'),
})

export const rulesCapability = {
  toolset: 'workflows',
  operations: [workflowValidate, workflowCheck, workflowFix, ruleList],
  settings: [rulesSettings],
} satisfies Capability
