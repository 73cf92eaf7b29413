import type { z } from 'zod'
import type { Workflow, WorkflowNode } from '../workflow.ts'
import type { N8n } from './client.ts'
import type { liveState } from './shapes.ts'
import type { StoredWorkflow } from './stored.ts'
import { endpointsOf, liveNodes } from './webhooks.ts'

export const stateOf = (n8n: N8n, stored: StoredWorkflow): z.output<typeof liveState> => ({
  workflowId: stored.id,
  name: stored.name,
  active: stored.active,
  url: `${n8n.baseUrl}/workflow/${stored.id}`,
  webhooks: endpointsOf(n8n, liveNodes(stored)),
})

/** A node with a URL of its own takes its credential there. */
function sentTo({ parameters }: WorkflowNode): string {
  if (typeof parameters?.url !== 'string') return ''
  const host = /^=?\s*https?:\/\/([\w.:-]+)(?:[/?]|$)/i.exec(parameters.url)?.[1]
  return ` (sent to ${host ?? 'an address that Flowjig cannot tell'})`
}

/** What a person should know before a workflow goes live: the kinds of node that will run, with what keys, and where those go. */
export function goLiveQuestion(n8n: N8n, { name, nodes }: Workflow): string {
  const running = nodes.filter(({ type, disabled }) => !disabled && !type.endsWith('.stickyNote'))
  const types = new Set(running.map(({ type }) => type.slice(type.lastIndexOf('.') + 1)))
  const keys = new Set(
    running.flatMap((node) => Object.values(node.credentials ?? {}).map((each) => `${each.name}${sentTo(node)}`)),
  )
  const using = keys.size > 0 ? `, with the credentials ${[...keys].join(', ')}` : ''
  return `Make ${JSON.stringify(name)} live on ${n8n.baseUrl}? It runs ${[...types].join(', ')}${using}.`
}
