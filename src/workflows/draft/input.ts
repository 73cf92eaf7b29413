import { z } from 'zod'

/** How every operation takes a workflow. `readWorkflow` reads it. */
export const workflowInput = z
  .union([z.string().min(1), z.record(z.string(), z.unknown())], 'Give a draft, n8n JSON or the path of a file')
  .describe('Draft, n8n JSON or file path')

/** No draft or JSON fits on one line without a brace or a `key: value`, so such a line names a file. */
export const isPath = (input: unknown): input is string =>
  typeof input === 'string' && !input.includes('\n') && (/\.(json|ya?ml|md)$/i.test(input) || !/[{[]|: /.test(input))
