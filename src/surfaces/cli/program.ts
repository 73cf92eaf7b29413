import { Command, CommanderError } from 'commander'
import { createRuntime } from '../../app/app.ts'
import { asFlowjigError } from '../../core/errors.ts'
import type { Toolset } from '../../core/operation.ts'
import { version } from '../../platform/package.ts'
import { addOperation } from './operation-command.ts'
import { addServers } from './servers.ts'

const headings: Record<Toolset, string> = {
  workflows: 'Workflows:',
  macros: 'Macros and upstreams:',
  skills: 'Skills and the gate:',
  gate: 'Skills and the gate:',
  admin: 'Serving and upkeep:',
}

/** Runs one command line and gives its exit status: 0 done, 1 findings or failure, 2 wrong usage. */
export async function run(argv: string[]): Promise<number> {
  const runtime = createRuntime()
  const program = new Command('flowjig')
    .description('Dependable automation for AI agents: n8n workflows, macros, skills and a gate.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how this command is used.')
    .exitOverride()
  let status = 0
  for (const { toolset, operations } of runtime.capabilities) {
    program.commandsGroup(headings[toolset])
    for (const operation of operations) {
      addOperation(program, runtime, operation, () => {
        status = 1
      })
    }
  }
  addServers(program, runtime)
  program.helpCommand(false)

  try {
    await program.parseAsync(argv)
    return status
  } catch (thrown) {
    if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : 2
    const error = asFlowjigError(thrown)
    if (argv.includes('--json')) {
      console.log(JSON.stringify({ error: { ...error, message: error.message } }, null, 2))
    }
    console.error(error.message)
    if (process.env.FLOWJIG_DEBUG) console.error(error)
    return error.code === 'usage' ? 2 : 1
  } finally {
    await runtime.close()
  }
}
