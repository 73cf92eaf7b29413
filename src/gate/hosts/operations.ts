import { z } from 'zod'
import { operation } from '../../core/operation.ts'
import { hostNames } from '../project.ts'
import { projectField } from '../schemas.ts'
import { lines } from '../text.ts'

const lifecycle = () => import('../tasks/lifecycle.ts')

export const init = operation({
  name: 'init',
  description: 'Set the gate up for a coding agent in this project: its rules, the MCP server and the hooks.',
  effect: 'write',
  role: 'admin',
  input: z.object({
    client: z
      .array(z.enum([...hostNames, 'all']), `Name the host with --client: ${hostNames.join(', ')} or all`)
      .min(1)
      .describe('The hosts to set up.'),
    dryRun: z.boolean().optional().describe('Say what would change, and change nothing.'),
    remove: z.boolean().optional().describe('Take out what init put in.'),
    project: projectField,
  }),
  output: z.object({
    project: z.string(),
    dryRun: z.boolean(),
    files: z.array(z.object({ file: z.string(), action: z.enum(['create', 'update', 'delete']) })),
    notes: z.array(z.string()),
  }),
  commands: [{ usage: 'init', example: 'flowjig init --client claude' }],
  local: () => true,
  approval: ({ client, remove, project = 'this project' }) => ({
    question: `${remove ? 'Remove' : 'Set up'} the gate for ${client.join(', ')} in ${project}?`,
  }),
  async handler({ client, dryRun = false, remove, project: folder }, context) {
    const project = await (await lifecycle()).projectAt(context, folder)
    const chosen = hostNames.filter((host) => client.includes(host) || client.includes('all'))
    return { project, dryRun, ...(await import('./install.ts')).install(context, project, chosen, remove, dryRun) }
  },
  text: ({ project, dryRun, files, notes }) =>
    lines(
      files.length === 0 ? `Nothing to change in ${project}.` : `In ${project}:`,
      ...files.map(({ file, action }) => `  ${dryRun ? `would ${action}` : `${action}d`} ${file}`),
      ...notes,
    ),
})

export const hostCheck = operation({
  name: 'host_check',
  description: 'Check what init set up for each host in a project, and that the hook answers.',
  effect: 'read',
  input: z.object({ project: projectField }),
  output: z.object({
    project: z.string(),
    hosts: z.array(z.object({ host: z.enum(hostNames), installed: z.boolean(), faults: z.array(z.string()) })),
    hookFault: z.string().optional(),
  }),
  local: () => true,
  async handler(input, context) {
    const project = await (await lifecycle()).projectAt(context, input.project)
    return { project, ...(await import('./install.ts')).inspect(context, project) }
  },
})
