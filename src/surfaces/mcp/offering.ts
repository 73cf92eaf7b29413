import { z } from 'zod'
import { appSettings } from '../../app/settings.ts'
import { defaultWorkspace } from '../../core/caller.ts'
import { GuardError } from '../../core/errors.ts'
import { type Payload, RpcError, rpcCodes } from '../../core/host.ts'
import type { Call, Operation, Toolset } from '../../core/operation.ts'
import type { Runtime } from '../../core/runtime.ts'
import { version } from '../../platform/package.ts'
import { documentMethods } from './documents.ts'
import { toolMethods } from './tools.ts'

export interface Offer {
  toolsets?: Toolset[]
  readOnly?: boolean
}

export type Methods = Record<string, (params: Payload, call: Call) => Promise<Payload>>

/** What Flowjig serves over MCP, whatever the transport and the protocol generation. */
export interface Offering {
  runtime: Runtime
  serverInfo: { name: string; version: string }
  capabilities: Payload
  instructions: string
  answer: (method: string, params: Payload, call: Call) => Promise<Payload>
  /** Has a resource's updates reported until the call's signal aborts. */
  subscribe(uri: string, call: Call): Promise<unknown>
}

export function offeringOf(runtime: Runtime, offer: Offer): Offering {
  const chosen = appSettings.schema.shape.toolsets.safeParse(
    offer.toolsets ?? runtime.scope(defaultWorkspace).use(appSettings).toolsets,
  )
  if (!chosen.success) throw new GuardError(z.prettifyError(chosen.error))
  const capabilities = runtime.capabilities.filter(({ toolset }) => chosen.data.includes(toolset))
  const offered = ({ toolset, effect, standsFor }: Operation) =>
    toolset !== undefined && chosen.data.includes(toolset) && (!offer.readOnly || effect === 'read' || !!standsFor)

  const extensions = capabilities.flatMap((capability) => capability.extensions ?? [])
  const methods = new Map(
    Object.entries({ ...toolMethods(runtime, offered), ...documentMethods(runtime, capabilities) }),
  )
  for (const [name, method] of extensions.flatMap((extension) => Object.entries(extension.methods))) {
    methods.set(name, (params, call) => method(params, runtime.context(call)))
  }

  return {
    runtime,
    serverInfo: { name: 'flowjig', version },
    capabilities: {
      tools: { listChanged: true },
      resources: { listChanged: true, subscribe: true },
      prompts: { listChanged: true },
      completions: {},
      logging: {},
      ...(extensions.length > 0 && {
        extensions: Object.fromEntries(extensions.map(({ name, settings = {} }) => [name, settings])),
      }),
    },
    instructions: capabilities.flatMap(({ instructions }) => instructions ?? []).join('\n'),
    answer: (name, params, call) =>
      methods.get(name)?.(params, call) ??
      Promise.reject(new RpcError({ code: rpcCodes.method, message: `There is no method ${name}.` })),
    subscribe: (uri, call) =>
      Promise.all(capabilities.map(({ documents }) => documents?.subscribe(uri, runtime.context(call)))),
  }
}
