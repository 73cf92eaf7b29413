export { FlowjigError, GuardError } from '../../core/errors.ts'
export type { Logger } from '../../core/services.ts'
export { GenerationError, ResponseParseError, ValidationError } from '../../workflows/generate/errors.ts'
export { ApiError, ProviderError } from '../../workflows/n8n/errors.ts'
export type { Change, Issue } from '../../workflows/rules/issue.ts'
export type { Workflow, WorkflowNode } from '../../workflows/workflow.ts'
export {
  type CallOptions,
  Flowjig,
  type FlowjigOptions,
  type Input,
  type OperationName,
  type Output,
} from './flowjig.ts'
export { fixWorkflow, fromDraft, toDraft, validateWorkflow, type WorkflowInput } from './functions.ts'
export { FileLibrary, NullLibrary } from './library.ts'
