import { FlowjigError } from '../../core/errors.ts'
import type { WorkflowNode } from '../workflow.ts'
import type { N8n } from './client.ts'
import { jsonIn } from './json.ts'
import type { StoredWorkflow } from './stored.ts'

/** An address at which a published workflow can be called. */
export interface Endpoint {
  node: string
  kind: 'webhook' | 'form' | 'chat' | 'mcp'
  method: string
  url: string
}

export interface Answer {
  status: number
  body: unknown
}

export const webhookType = 'n8n-nodes-base.webhook'

function methodsOf({ parameters: { httpMethod, multipleMethods } }: WorkflowNode): string[] {
  return [httpMethod ?? (multipleMethods ? ['GET', 'POST'] : 'GET')].flat().map(String)
}

function endpointsAt(n8n: N8n, node: WorkflowNode): Endpoint[] {
  const { name, type, typeVersion, webhookId, parameters } = node
  const typed = parameters.path || (parameters.options as { path?: string } | undefined)?.path
  const path = String(typed || webhookId).replace(/^\s*\/|\/\s*$/g, '')
  const beside = (prefix: string) => n8n.webhookUrl.replace(/\/webhook$/, `/${prefix}`)
  const one = (kind: Endpoint['kind'], method: string, url: string) => ({ node: name, kind, method, url })
  switch (type) {
    case webhookType: {
      // A path with a variable is served under the node's own id.
      const url = `${n8n.webhookUrl}/${/(^|\/):/.test(path) ? `${webhookId}/` : ''}${path}`
      return methodsOf(node).map((method) => one('webhook', method, url))
    }
    case 'n8n-nodes-base.formTrigger':
      return [one('form', 'GET', typeVersion < 2 ? `${n8n.webhookUrl}/${path}/n8n-form` : `${beside('form')}/${path}`)]
    case '@n8n/n8n-nodes-langchain.chatTrigger':
      return parameters.public ? [one('chat', 'POST', `${n8n.webhookUrl}/${webhookId}/chat`)] : []
    case '@n8n/n8n-nodes-langchain.mcpTrigger':
      return [
        typeVersion < 2
          ? one('mcp', 'GET', `${beside('mcp')}/${path}/sse`)
          : one('mcp', 'POST', `${beside('mcp')}/${path}`),
      ]
    default:
      return []
  }
}

export const endpointsOf = (n8n: N8n, nodes: WorkflowNode[]): Endpoint[] =>
  nodes
    .filter((node) => !node.disabled)
    .flatMap((node) => endpointsAt(n8n, { ...node, parameters: node.parameters ?? {} }))

export const liveNodes = (stored: StoredWorkflow): WorkflowNode[] => (stored.activeVersion ?? stored).nodes

/** Asks as a browser would before a call, which runs nothing. Naming the method would make n8n log each miss. */
export async function isRegistered(n8n: N8n, { url, method }: Pick<Endpoint, 'url' | 'method'>): Promise<boolean> {
  const response = await n8n.send(url, { method: 'OPTIONS', headers: { origin: n8n.baseUrl } })
  await response.arrayBuffer()
  return response.ok && !!response.headers.get('access-control-allow-methods')?.includes(method)
}

export async function answerOf(response: Response): Promise<Answer> {
  const { status } = response
  const type = response.headers.get('content-type') ?? 'text/plain'
  const bytes = Buffer.from(await response.arrayBuffer())
  if (!/^text\/|json|xml|javascript|urlencoded/.test(type))
    return { status, body: `(${bytes.length} bytes of ${type})` }
  const text = bytes.toString()
  return { status, body: (type.includes('json') ? jsonIn(text) : undefined) ?? text }
}

/** Calls a published workflow's first webhook, once. Where its method has no body, `body` goes as the query. */
export async function callWebhook(n8n: N8n, id: string, { body = {} }: { body?: unknown } = {}): Promise<Answer> {
  const stored = await n8n.workflow(id)
  if (!stored.active) {
    throw new FlowjigError('conflict', `"${stored.name}" is not active. Activate it with \`flowjig activate ${id}\`.`)
  }
  const webhooks = endpointsOf(n8n, liveNodes(stored)).filter(({ kind }) => kind === 'webhook')
  const endpoint = webhooks.find(({ method }) => method === 'POST') ?? webhooks[0]
  if (!endpoint) throw new FlowjigError('invalid', `"${stored.name}" has no Webhook trigger to call.`)
  const { method } = endpoint
  const url = new URL(endpoint.url)
  const bodiless = ['GET', 'HEAD'].includes(method)
  for (const [name, value] of bodiless ? Object.entries(body ?? {}) : []) {
    url.searchParams.set(name, typeof value === 'string' ? value : JSON.stringify(value))
  }
  const content = bodiless ? {} : { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
  return answerOf(await n8n.send(url, { method, ...content }, 300))
}
