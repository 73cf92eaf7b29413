export type Parameters = Record<string, unknown>

export interface WorkflowNode {
  id?: string
  name: string
  type: string
  typeVersion: number
  position: [number, number]
  parameters: Parameters
  credentials?: Record<string, { id?: string | null; name?: string }>
  webhookId?: string
  disabled?: boolean
  notes?: string
  notesInFlow?: boolean
  onError?: 'stopWorkflow' | 'continueRegularOutput' | 'continueErrorOutput'
  continueOnFail?: boolean
  retryOnFail?: boolean
  maxTries?: number
  waitBetweenTries?: number
  alwaysOutputData?: boolean
  executeOnce?: boolean
}

/** By source node, then kind of link (`main`, `ai_tool`…), then output. */
export type Connections = Record<string, Record<string, ({ node: string; type: string; index: number }[] | null)[]>>

/** A workflow as n8n stores it. */
export interface Workflow {
  name: string
  description?: string
  nodes: WorkflowNode[]
  connections: Connections
  settings?: Record<string, unknown>
  pinData?: Record<string, unknown[]>
  staticData?: unknown
}

export interface Link {
  from: string
  output: number
  to: string
  input: number
  /** `main`, or the kind of AI attachment, which runs from the sub-node to the node that uses it. */
  type: string
}

export const linksOf = (connections: Connections): Link[] =>
  Object.entries(connections).flatMap(([from, kinds]) =>
    Object.entries(kinds).flatMap(([type, outputs]) =>
      outputs.flatMap((targets, output) =>
        (targets ?? []).map(({ node, index }) => ({ from, output, to: node, input: index, type })),
      ),
    ),
  )

export function connectionsOf(links: Link[]): Connections {
  // A Map, because a node may be named "constructor" or "__proto__".
  const bySource = new Map<string, Connections[string]>()
  for (const { from, output, to, input, type } of links) {
    const kinds = bySource.get(from) ?? {}
    bySource.set(from, kinds)
    const outputs = kinds[type] ?? []
    kinds[type] = outputs
    while (outputs.length <= output) outputs.push([])
    outputs[output]?.push({ node: to, type, index: input })
  }
  return Object.fromEntries(bySource)
}
