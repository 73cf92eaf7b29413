import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import type { Issue } from '../../src/workflows/rules/issue.ts'

type Problem = { nodeName?: string; message: unknown }

/** The validator of an installed n8n-mcp, set up as its own `validate_workflow` tool does. */
export async function n8nMcp(folder: string): Promise<(workflow: unknown) => Promise<Issue[]>> {
  process.env.N8N_MCP_TELEMETRY_DISABLED = 'true'
  process.env.LOG_LEVEL = 'error'
  const load = (path: string) => createRequire(import.meta.url)(join(resolve(folder), 'dist', path))
  const database = await load('database/database-adapter.js').createDatabaseAdapter(join(folder, 'data', 'nodes.db'))
  const repository = new (load('database/node-repository.js').NodeRepository)(database)
  const { EnhancedConfigValidator } = load('services/enhanced-config-validator.js')
  EnhancedConfigValidator.initializeSimilarityServices(repository)
  const validator = new (load('services/workflow-validator.js').WorkflowValidator)(repository, EnhancedConfigValidator)
  const issues = (severity: Issue['severity'], problems: Problem[]) =>
    problems.map(({ nodeName, message }) => ({ rule: '', severity, node: nodeName, path: '', message: `${message}` }))
  return async (workflow) => {
    const { errors, warnings } = await validator.validateWorkflow(workflow)
    return [...issues('error', errors), ...issues('warning', warnings)]
  }
}
