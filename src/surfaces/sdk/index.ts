export { FlowjigError, GuardError } from '../../core/errors.ts'
export type { Logger } from '../../core/services.ts'
export type { Workflow, WorkflowNode } from '../../workflows/workflow.ts'
