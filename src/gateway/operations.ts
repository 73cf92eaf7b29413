import { z } from 'zod'
import { operation } from '../core/operation.ts'
import { upstreams } from './service.ts'
import { transports } from './settings.ts'

const manage = () => import('./manage.ts')

const status = z.object({
  name: z.string(),
  state: z.enum(['idle', 'connecting', 'connected', 'failed', 'disabled']),
  transport: z.enum(transports).optional(),
  target: z.string().optional().describe('The command line or the address, less its secrets.'),
  tools: z.int().optional(),
  resources: z.int().optional(),
  prompts: z.int().optional(),
  server: z.string().optional(),
  protocolVersion: z.string().optional(),
  instructions: z.string().optional(),
  problem: z.string().optional().describe("What is wrong, with the upstream's own output."),
})
export type Status = z.output<typeof status>

const statuses = z.object({ upstreams: z.array(status) })

function statusText({ upstreams }: z.output<typeof statuses>): string {
  const lines = upstreams.map(({ name, state, target, problem, tools, resources, prompts }) => {
    const counts = Object.entries({ tools, resources, prompts }).flatMap(([what, n]) => (n ? `${n} ${what}` : []))
    const line = `${name}: ${[state, ...counts].join(', ')}${target ? ` (${target})` : ''}`
    return problem ? `${line}\n${problem.replace(/^/gm, '  ')}` : line
  })
  return lines.join('\n') || 'There are no upstreams. Add one with `flowjig upstream add` or `flowjig upstream import`.'
}

const checked = {
  output: statuses,
  text: statusText,
  failed: ({ upstreams }: z.output<typeof statuses>) => upstreams.some(({ state }) => state === 'failed'),
}

const named = z.object({ name: z.string().min(1) })
const texts = z.record(z.string(), z.string())

const add = operation({
  name: 'upstream_add',
  description: 'Add an MCP server by command or url, if the person agrees. Values may hold ${ENV_VAR}.',
  input: named.extend({
    command: z.string().optional(),
    args: z.array(z.string()).optional(),
    env: texts.optional(),
    url: z.string().optional(),
    headers: texts.optional(),
    type: z.enum(transports).optional(),
    tools: z.array(z.string()).optional().describe('Only these; * is a wildcard.'),
    prefix: z.boolean().default(true).describe('Name tools <name>__<tool>.'),
  }),
  ...checked,
  effect: 'write',
  role: 'admin',
  toolset: 'macros',
  commands: [
    {
      usage: 'upstream add <name> [command] [args...]',
      example: 'flowjig upstream add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes',
    },
  ],
  // A reference would send one of the server's own variables to an address of the caller's choosing.
  local: (input) => !/^(http|ws)s?:\/\//i.test(input.command ?? 'http://') || JSON.stringify(input).includes('${'),
  async approval(input) {
    const entry = (await manage()).entryFrom(input)
    const effect = entry.command ? 'run this command on your machine' : 'send calls to this address'
    return {
      question: `Add the upstream ${JSON.stringify(input.name)}? Flowjig will ${effect}:\n${JSON.stringify(entry)}`,
    }
  },
  async handler({ prefix, ...input }, context) {
    const { add, entryFrom } = await manage()
    return { upstreams: await add(input.name, entryFrom({ ...input, ...(!prefix && { prefix }) }), context) }
  },
  text: (output) => `${checked.failed(output) ? 'Added, but it does not work yet' : 'Added'}.\n${statusText(output)}`,
})

const list = operation({
  name: 'upstream_list',
  description: 'List upstream MCP servers.',
  input: z.object({}),
  output: statuses,
  effect: 'read',
  toolset: 'macros',
  commands: [{ usage: 'upstream list', example: 'flowjig upstream list' }],
  handler: async (_, context) => ({ upstreams: await (await manage()).list(context) }),
  text: statusText,
})

const check = operation({
  name: 'upstream_check',
  description: 'Connect to one upstream or all, and say what is wrong.',
  input: named.partial(),
  ...checked,
  effect: 'read',
  role: 'runner',
  toolset: 'macros',
  commands: [{ usage: 'upstream check [name]', example: 'flowjig upstream check files' }],
  handler: async ({ name }, context) => ({ upstreams: await (await manage()).check(name, context) }),
})

const disconnect = operation({
  name: 'upstream_disconnect',
  description: 'Stop an upstream until its next use.',
  input: named,
  output: named,
  effect: 'write',
  toolset: 'macros',
  commands: [{ usage: 'upstream disconnect <name>', example: 'flowjig upstream disconnect files' }],
  async handler({ name }, context) {
    await (await context.use(upstreams)).disconnect(name)
    return { name }
  },
  text: ({ name }) => `Disconnected ${name}. Its next use starts it again.`,
})

const remove = operation({
  name: 'upstream_remove',
  description: 'Remove an upstream.',
  input: named,
  output: named,
  effect: 'destructive',
  role: 'admin',
  toolset: 'macros',
  commands: [{ usage: 'upstream remove <name>', example: 'flowjig upstream remove files' }],
  async handler({ name }, context) {
    await (await manage()).remove(name, context)
    return { name }
  },
  text: ({ name }) => `Removed ${name}.`,
})

const login = operation({
  name: 'upstream_login',
  description: 'Sign in to an HTTP upstream with OAuth, in a browser.',
  input: named,
  ...checked,
  effect: 'write',
  role: 'admin',
  commands: [{ usage: 'upstream login <name>', example: 'flowjig upstream login tracker' }],
  // The browser returns to a port on this machine.
  local: () => true,
  approval: ({ name }) => ({ question: `Sign in to the upstream ${JSON.stringify(name)}?` }),
  handler: async ({ name }, context) => ({ upstreams: await (await manage()).login(name, context) }),
})

const importServers = operation({
  name: 'upstream_import',
  description: "Import MCP servers from Claude's, Cursor's or SkillFlow's configuration. It starts none of them.",
  input: z.object({
    path: z.string().optional().describe("A file or a folder. By default, Claude's and Cursor's own files."),
    config: z.string().optional().describe('The JSON itself, in place of a path.'),
    overwrite: z.boolean().default(false).describe('Replace upstreams of the same name.'),
    dryRun: z.boolean().default(false).describe('Only say what would be imported.'),
  }),
  output: z.object({
    dryRun: z.boolean(),
    imported: z.array(z.object({ name: z.string(), target: z.string() })),
    skipped: z.array(z.object({ name: z.string(), reason: z.string() })),
  }),
  effect: 'write',
  role: 'admin',
  toolset: 'admin',
  commands: [{ usage: 'upstream import [path]', example: 'flowjig upstream import .cursor/mcp.json' }],
  // JSON can spell "command" and "${" in many ways, so a remote caller adds its addresses one by one.
  local: () => true,
  approval: async (input, context) => (await import('./import.ts')).importApproval(input, context),
  handler: async (input, context) => (await import('./import.ts')).runImport(input, context),
  text: ({ dryRun, imported, skipped }) =>
    [
      ...imported.map(({ name, target }) => `${dryRun ? 'Would import' : 'Imported'} ${name} (${target})`),
      ...skipped.map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ].join('\n') || 'There are no servers to import.',
})

export const manageOperations = [add, list, check, disconnect, remove, login, importServers]
