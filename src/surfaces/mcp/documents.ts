import type { Capability, DocumentList, Resource } from '../../core/capability.ts'
import { FlowjigError, GuardError } from '../../core/errors.ts'
import { type Payload, RpcError, rpcCodes } from '../../core/host.ts'
import type { Call, Context } from '../../core/operation.ts'
import type { Runtime } from '../../core/runtime.ts'
import { variablesIn } from '../../gateway/uri-template.ts'
import type { Methods } from './offering.ts'

const isTemplate = ({ uri }: Resource) => uri.includes('{')

async function entriesOf(resource: Resource, context: Context): Promise<Payload[]> {
  const { uri, name, description, mimeType } = resource
  try {
    const entries = isTemplate(resource) ? await resource.list?.(context) : [{ uri, name, description }]
    return (entries ?? []).map((entry) => ({ mimeType, ...entry }))
  } catch (error) {
    if (error instanceof FlowjigError && error.code === 'denied') return []
    throw error
  }
}

/** Resources, prompts and completions: Flowjig's own first, then those that come through it. */
export function documentMethods(runtime: Runtime, capabilities: Capability[]): Methods {
  const resources = capabilities.flatMap((capability) => capability.resources ?? [])
  const prompts = capabilities.flatMap((capability) => capability.prompts ?? [])
  const sources = capabilities.flatMap((capability) => capability.documents ?? [])

  const list = async (key: DocumentList, own: (Payload[] | Promise<Payload[]>)[], call: Call) => {
    const others = sources.map((source) => source.list(key, runtime.context(call)))
    return { [key]: (await Promise.all([...own, ...others])).flat() }
  }
  const elsewhere = async (method: string, params: Payload, call: Call) => {
    for (const source of sources) {
      const answer = await source.answer(method, params, runtime.context(call))
      if (answer) return answer
    }
  }

  return {
    'resources/list': (_, call) =>
      list(
        'resources',
        resources.map((resource) => entriesOf(resource, runtime.context(call))),
        call,
      ),

    'resources/templates/list': (_, call) => {
      const own = resources
        .filter(isTemplate)
        .map(({ uri, name, description, mimeType }) => ({ uriTemplate: uri, name, description, mimeType }))
      return list('resourceTemplates', [own], call)
    },

    'resources/read': async (params, call) => {
      const { uri } = params
      if (typeof uri !== 'string') throw new GuardError('resources/read needs a uri.')
      let message = `There is no resource ${uri}.`
      for (const resource of resources) {
        const variables = await variablesIn(resource.uri, uri)
        if (!variables) continue
        try {
          const read = await resource.read(variables, runtime.context(call))
          const contents = typeof read === 'string' ? { text: read } : read
          return { contents: [{ uri, mimeType: resource.mimeType, ...contents }] }
        } catch (error) {
          // An upstream may use the same scheme, as skill:// is shared.
          if (!(error instanceof FlowjigError && error.code === 'not-found')) throw error
          message = error.message
        }
      }
      const answer = await elsewhere('resources/read', params, call)
      if (answer) return answer
      throw new RpcError({ code: rpcCodes.params, message, data: { uri } })
    },

    'prompts/list': (_, call) => list('prompts', [prompts.map(({ text: _, ...listing }) => listing)], call),

    'prompts/get': async (params, call) => {
      const prompt = prompts.find(({ name }) => name === params.name)
      if (!prompt) {
        const answer = await elsewhere('prompts/get', params, call)
        if (answer) return answer
        throw new GuardError(`There is no prompt named ${params.name}.`)
      }
      const args = (params.arguments ?? {}) as Record<string, string>
      const missing = prompt.arguments?.find((argument) => argument.required && !args[argument.name])
      if (missing) throw new GuardError(`The prompt ${prompt.name} needs ${missing.name}.`)
      const text = await prompt.text(args, runtime.context(call))
      return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] }
    },

    'completion/complete': async (params, call) =>
      (await elsewhere('completion/complete', params, call)) ?? { completion: { values: [] } },
  }
}
