import type { Capability } from '../../core/capability.ts'
import { workflowBuild, workflowPrompt, workflowReplace } from './operations.ts'
import { modelSettings } from './settings.ts'

export const generateCapability = {
  toolset: 'workflows',
  operations: [workflowBuild, workflowReplace, workflowPrompt],
  settings: [modelSettings],
  instructions: 'To make an n8n workflow: workflow_prompt, write the draft, workflow_trial, workflow_deploy.',
} satisfies Capability
