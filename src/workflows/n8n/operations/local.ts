import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { type Context, operation } from '../../../core/operation.ts'

const output = z.object({
  running: z.boolean(),
  installed: z.boolean(),
  release: z.string(),
  url: z.string().optional(),
  dataFolder: z.string(),
  loginFile: z.string().optional().describe("Holds the editor's email and password, and the API key."),
})

async function status(context: Context): Promise<z.output<typeof output>> {
  const { localPaths, localRelease, runningLocal } = await import('../local/state.ts')
  const { folder, program, state } = localPaths(context)
  const running = await runningLocal(context)
  return {
    running: !!running,
    installed: existsSync(join(program, 'installed')),
    release: localRelease,
    url: running?.baseUrl,
    dataFolder: folder,
    loginFile: existsSync(state) ? state : undefined,
  }
}

const common = {
  input: z.object({}),
  output,
  local: () => true,
  text: ({ running, installed, release, url, loginFile }: z.output<typeof output>) =>
    running
      ? `n8n ${release} is running at ${url}\nThe editor's login and the API key are in ${loginFile}`
      : `The local n8n is ${installed ? 'stopped' : 'not installed'}. \`flowjig local start\` starts it.`,
}

export const localOperations = [
  operation({
    ...common,
    name: 'local_start',
    description: 'Start an n8n on this machine, installing it the first time. It listens on loopback only.',
    effect: 'write',
    role: 'admin',
    commands: [{ usage: 'local start', example: 'flowjig local start' }],
    async handler(_, context) {
      await (await import('../local/server.ts')).startLocal(context)
      return status(context)
    },
  }),
  operation({
    ...common,
    name: 'local_stop',
    description: 'Stop the local n8n. Its workflows and credentials are kept.',
    effect: 'write',
    role: 'admin',
    commands: [{ usage: 'local stop', example: 'flowjig local stop' }],
    async handler(_, context) {
      await (await import('../local/server.ts')).stopLocal(context)
      return status(context)
    },
  }),
  operation({
    ...common,
    name: 'local_status',
    description: 'Say whether the local n8n is installed and running, and where.',
    effect: 'read',
    commands: [{ usage: 'local status', example: 'flowjig local status' }],
    handler: (_, context) => status(context),
  }),
]
