import type { Case } from './case.ts'
import { macroCases } from './macro-cases.ts'
import { skillCases } from './skill-cases.ts'
import { workflowCases } from './workflow-cases.ts'

export const cases: Record<string, Case> = { ...workflowCases, ...macroCases, ...skillCases }

export const untimed: Record<string, string> = {
  local_start: 'installs and starts an n8n',
  local_stop: 'needs the n8n that local_start installs',
  demo: 'installs and starts an n8n',
  upstream_login: 'waits for a person in a browser',
}
