import {
  INVALID_PARAMS,
  ProtocolError,
  ResourceNotFoundError,
  type Server,
  UriTemplate,
} from '@modelcontextprotocol/server'
import type { Prompt, Resource } from '../../core/capability.ts'
import type { Context } from '../../core/operation.ts'

export function serveResources(server: Server, resources: Resource[], context: () => Context): void {
  const isTemplate = ({ uri }: Resource) => UriTemplate.isTemplate(uri)

  server.setRequestHandler('resources/list', async () => {
    const lists = resources.map(async (resource) => {
      const { uri, name, description, mimeType } = resource
      const entries = isTemplate(resource) ? await resource.list?.(context()) : [{ uri, name, description }]
      return (entries ?? []).map((entry) => ({ ...entry, mimeType }))
    })
    return { resources: (await Promise.all(lists)).flat() }
  })

  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: resources
      .filter(isTemplate)
      .map(({ uri, name, description, mimeType }) => ({ uriTemplate: uri, name, description, mimeType })),
  }))

  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    for (const resource of resources) {
      const match = new UriTemplate(resource.uri).match(uri)
      if (!match) continue
      const variables = Object.entries(match).map(([name, value]) => [name, decodeURIComponent(String(value))])
      const read = await resource.read(Object.fromEntries(variables), context())
      return { contents: [{ uri, mimeType: resource.mimeType, ...(typeof read === 'string' ? { text: read } : read) }] }
    }
    throw new ResourceNotFoundError(uri)
  })
}

export function servePrompts(server: Server, prompts: Prompt[], context: () => Context): void {
  server.setRequestHandler('prompts/list', () => ({ prompts: prompts.map(({ text: _, ...listing }) => listing) }))

  server.setRequestHandler('prompts/get', async ({ params: { name, arguments: args = {} } }) => {
    const prompt = prompts.find((each) => each.name === name)
    if (!prompt) throw new ProtocolError(INVALID_PARAMS, `There is no prompt named ${name}.`)
    const missing = prompt.arguments?.find((argument) => argument.required && !args[argument.name])
    if (missing) throw new ProtocolError(INVALID_PARAMS, `The prompt ${name} needs ${missing.name}.`)
    const text = await prompt.text(args, context())
    return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] }
  })
}
