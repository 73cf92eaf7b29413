// Flowjig's MCP surface over one made-up capability, which uses all that a capability can offer.
import { z } from 'zod'
import { FlowjigError } from '../../src/core/errors.ts'
import { operation } from '../../src/core/operation.ts'
import { Runtime } from '../../src/core/runtime.ts'
import { serveOverStdio } from '../../src/surfaces/mcp/stdio.ts'

const steps = []
const declare = (name, more) =>
  operation({
    name,
    description: name,
    input: z.object({}),
    output: z.any(),
    effect: 'write',
    toolset: 'gate',
    ...more,
  })

const publish = declare('publish', {
  approval: () => ({ question: 'Publish?', grant: 'activate' }),
  handler: () => steps.push('publish'),
})

const release = declare('release', {
  async handler(_, context) {
    steps.push('build')
    context.progress('built')
    await context.invoke(publish, {})
    await context.invoke(publish, {})
    return { steps }
  },
  content: () => [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }],
})

const notes = {
  uri: 'notes://{id}',
  name: 'note',
  mimeType: 'text/plain',
  list: async () => [{ uri: 'notes://a%20b', name: 'A' }],
  read: async ({ id }) => (id === 'a b' ? 'found' : Promise.reject(new FlowjigError('not-found', `No note ${id}.`))),
}

const capability = {
  toolset: 'gate',
  instructions: 'Plan first.',
  operations: [
    publish,
    release,
    declare('steps', { handler: () => steps }),
    declare('roots', { handler: (_, context) => context.roots() }),
  ],
  resources: [notes],
  prompts: [{ name: 'greet', arguments: [{ name: 'who', required: true }], text: ({ who }) => `Hello ${who}` }],
  extensions: [{ name: 'example/count', methods: { 'count/get': async ({ n }) => ({ next: n + 1 }) } }],
}

await serveOverStdio(new Runtime({ capabilities: [capability], options: {}, granted: () => [] }), {})
