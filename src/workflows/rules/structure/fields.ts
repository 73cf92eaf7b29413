import { z } from 'zod'

/** What n8n takes for a node's own settings, beside its parameters. */
export const nodeSettings: Record<string, z.ZodType> = {
  disabled: z.boolean(),
  executeOnce: z.boolean(),
  alwaysOutputData: z.boolean(),
  continueOnFail: z.boolean(),
  onError: z.enum(['stopWorkflow', 'continueRegularOutput', 'continueErrorOutput']),
  retryOnFail: z.boolean(),
  maxTries: z.number(),
  waitBetweenTries: z.number(),
  notes: z.string(),
  notesInFlow: z.boolean(),
  webhookId: z.string(),
}

const saved = z.enum(['all', 'none', 'DEFAULT'])
const switched = z.union([z.boolean(), z.literal('DEFAULT')], 'expected boolean')

/** The editor writes `DEFAULT` for a setting that follows the instance's. */
export const workflowSettings: Record<string, z.ZodType> = {
  executionOrder: z.enum(['v0', 'v1']),
  timezone: z.string(),
  errorWorkflow: z.string(),
  executionTimeout: z.number(),
  saveDataErrorExecution: saved,
  saveDataSuccessExecution: saved,
  saveExecutionProgress: switched,
  saveManualExecutions: switched,
  callerPolicy: z.enum(['any', 'none', 'workflowsFromAList', 'workflowsFromSameOwner']),
  callerIds: z.string(),
  binaryMode: z.enum(['separate', 'combined']),
  availableInMCP: z.boolean(),
  timeSavedMode: z.string(),
  timeSavedPerExecution: z.number(),
  redactionPolicy: z.string(),
  credentialResolverId: z.string(),
  customTelemetryTags: z.unknown(),
}
