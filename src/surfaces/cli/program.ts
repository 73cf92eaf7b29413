import { Command, CommanderError } from 'commander'
import { createRuntime } from '../../app/app.ts'
import { asFlowjigError } from '../../core/errors.ts'
import type { Operation, Toolset } from '../../core/operation.ts'
import type { Runtime } from '../../core/runtime.ts'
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

function programOf(runtime: Runtime, wanted: (operation: Operation) => unknown, onFailure: () => void): Command {
  const program = new Command('flowjig')
    .description('Dependable automation for AI agents: n8n workflows, macros, skills and a gate.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how this command is used.')
    .exitOverride()
  for (const { toolset, operations } of runtime.capabilities) {
    program.commandsGroup(headings[toolset])
    for (const operation of operations.filter(wanted)) addOperation(program, runtime, operation, onFailure)
  }
  addServers(program, runtime)
  return program.helpCommand(false)
}

/** Runs one command line and gives its exit status: 0 done, 1 findings or failure, 2 wrong usage. */
export async function run(argv: string[]): Promise<number> {
  const runtime = createRuntime()
  let status = 0
  const fail = () => {
    status = 1
  }
  // Building every command takes longer than most of them run. Only the help and a mistyped name need them all.
  const first = argv[2]
  const named = programOf(runtime, ({ commands }) => commands?.some(({ usage }) => usage.split(' ')[0] === first), fail)
  const program = named.commands.some((command) => command.name() === first)
    ? named
    : programOf(runtime, () => true, fail)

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
