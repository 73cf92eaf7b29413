import type { z } from 'zod'
import type { Workflow } from '../workflow.ts'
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

/** What a person should know before a workflow goes live: the kinds of node that will run, and with what keys. */
export function goLiveQuestion(n8n: N8n, { name, nodes }: Workflow): string {
  const running = nodes.filter(({ type, disabled }) => !disabled && !type.endsWith('.stickyNote'))
  const types = new Set(running.map(({ type }) => type.slice(type.lastIndexOf('.') + 1)))
  const keys = new Set(running.flatMap(({ credentials = {} }) => Object.values(credentials).map((each) => each.name)))
  const using = keys.size > 0 ? `, with the credentials ${[...keys].join(', ')}` : ''
  return `Make ${JSON.stringify(name)} live on ${n8n.baseUrl}? It runs ${[...types].join(', ')}${using}.`
}
