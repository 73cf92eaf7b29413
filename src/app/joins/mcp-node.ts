import type { Context } from '../../core/operation.ts'
import { describeEntry, type Entry, parseEntry, readEntries, transportOf } from '../../gateway/config.ts'
import { retryOf } from '../../macros/engine/plan.ts'
import type { Step } from '../../macros/format.ts'
import type { WorkflowNode } from '../../workflows/workflow.ts'
import { NotCarried } from './javascript.ts'

/** The MCP Client node's `authentication` for an upstream, and the type of credential that goes with it. */
function authenticationOf({ headers = {}, oauth }: Entry): [string, string?] {
  const [first, second] = Object.entries(headers)
  if (oauth) return ['mcpOAuth2Api', 'mcpOAuth2Api']
  if (!first) return ['none']
  if (second) return ['multipleHeadersAuth', 'httpMultipleHeadersAuth']
  return /^authorization Bearer /i.test(first.join(' '))
    ? ['bearerAuth', 'httpBearerAuth']
    : ['headerAuth', 'httpHeaderAuth']
}

export type CallNode = Omit<WorkflowNode, 'name' | 'position'>

/** The node that makes a step's call, less its arguments. No header's value goes into it. */
export async function callNodeFor(step: Step, notes: Set<string>, context: Context): Promise<CallNode> {
  const { origin } = (await context.find(step.tool ?? '')) ?? {}
  if (!origin) throw new NotCarried(`${step.tool} is Flowjig's own operation, and no upstream's tool`)
  const entry = parseEntry(readEntries(context)[origin.upstream])
  const transport = transportOf(entry)
  if (transport !== 'http' && transport !== 'sse') {
    throw new NotCarried(`the upstream ${origin.upstream} is reached over ${transport}, and n8n needs HTTP`)
  }
  if (entry.url?.includes('${') || describeEntry(entry) !== entry.url) {
    throw new NotCarried(`the address of ${origin.upstream} holds a variable or a query, which may be secret`)
  }
  const [authentication, credential] = authenticationOf(entry)
  if (credential) notes.add(`Make an n8n credential of the type ${credential}, named "${origin.upstream}".`)
  const retry = retryOf(step)
  if (retry) notes.add('n8n tries a call at most 5 times, with a fixed wait of at most 5 s.')
  return {
    type: '@n8n/n8n-nodes-langchain.mcpClient',
    // From this version on, isError is a failure.
    typeVersion: 1.1,
    parameters: {
      serverTransport: transport === 'sse' ? 'sse' : 'httpStreamable',
      endpointUrl: entry.url,
      authentication,
      tool: { __rl: true, mode: 'id', value: origin.tool },
      inputMode: 'json',
      options: { convertToBinary: false, timeout: step.timeout_ms ?? 3_600_000 },
    },
    ...(credential && { credentials: { [credential]: { name: origin.upstream } } }),
    ...(step.on_error === 'continue' && { onError: 'continueRegularOutput' }),
    ...(retry?.times && {
      retryOnFail: true,
      maxTries: Math.min(retry.times + 1, 5),
      waitBetweenTries: Math.min(retry.ms, 5000),
    }),
  }
}
