import type { Workflow } from '../workflow.ts'

export interface Tag {
  id: string
  name: string
}

/** A workflow as n8n's API returns it. Its nodes are the latest saved ones, which may not be the published ones. */
export interface StoredWorkflow extends Workflow {
  id: string
  active: boolean
  isArchived?: boolean
  versionId?: string
  /** Absent before n8n 2, where whatever is saved is live. */
  activeVersionId?: string | null
  activeVersion?: Pick<Workflow, 'nodes' | 'connections'> | null
  triggerCount?: number
  createdAt: string
  updatedAt: string
  tags?: Tag[]
}

export interface Item {
  json: Record<string, unknown>
  binary?: Record<string, unknown>
  pairedItem?: number | { item: number } | { item: number }[]
}

interface RunError {
  message?: string
  description?: string | null
  httpCode?: string | null
  itemIndex?: number
  node?: { name: string }
  context?: { itemIndex?: number; parameter?: string }
}

/** One run of one node. */
export interface NodeRun {
  startTime: number
  executionIndex?: number
  executionTime: number
  source: ({ previousNode: string; previousNodeOutput?: number; previousNodeRun?: number } | null)[]
  /** The items on each output. */
  data?: { main?: (Item[] | null)[] }
  error?: RunError
}

export interface Execution {
  id: string | number
  workflowId: string
  status?: string
  finished: boolean
  mode: string
  startedAt: string | null
  stoppedAt: string | null
  workflowData?: Workflow
  data?: {
    resultData?: {
      metadata?: Record<string, string>
      runData?: Record<string, NodeRun[]>
      lastNodeExecuted?: string
      error?: RunError
    }
  }
}
