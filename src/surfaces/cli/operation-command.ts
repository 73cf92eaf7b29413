import type { Command } from 'commander'
import type { z } from 'zod'
import { callerHere } from '../../app/app.ts'
import { type Call, type Operation, present } from '../../core/operation.ts'
import type { Runtime } from '../../core/runtime.ts'
import { fromArgument, optionFor } from './fields.ts'

function subcommand(parent: Command, name: string): Command {
  return parent.commands.find((command) => command.name() === name) ?? parent.command(name)
}

/** The first Ctrl-C lets the operation clean up; a second ends the process. */
function terminalCall(): Call {
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      interrupt.abort(new Error('Interrupted.'))
      setTimeout(() => process.exit(130), 5000).unref()
    })
  }
  return {
    caller: callerHere('person', 'cli'),
    signal: interrupt.signal,
    progress: (message) => console.error(message),
  }
}

async function askAtTerminal(question: string): Promise<boolean> {
  const terminal = (await import('node:readline/promises')).createInterface(process.stdin, process.stderr)
  console.error(`${question}\n`)
  // Ctrl-C and Ctrl-D close the terminal without an answer.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')))
  const answer = await Promise.race([terminal.question('Approve? [y/N] ').catch(() => ''), closed])
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

/** An agent's shell has no terminal, so what it types counts as the person's only once a terminal says yes. */
const confirmedCall = (): Call => ({
  ...terminalCall(),
  caller: callerHere('agent', 'cli'),
  ask: process.stdin.isTTY && process.stderr.isTTY ? askAtTerminal : undefined,
})

/** Adds an operation's commands: the fields that `usage` names are arguments, and the rest are flags. */
export function addOperation(program: Command, runtime: Runtime, operation: Operation, onFailure: () => void): void {
  const fields: Record<string, z.ZodType> = (operation.input as z.ZodObject).shape
  for (const { usage, example, confirm } of operation.commands ?? []) {
    const words = usage.split(' ')
    const path = words.filter((word) => /^\w/.test(word))
    const command = path.reduce(subcommand, program).description(operation.description)
    const positional = words.slice(path.length).map((word) => {
      const key = word.replace(/\W/g, '')
      command.argument(word, fields[key]?.description)
      return key
    })
    for (const [key, schema] of Object.entries(fields)) {
      if (!positional.includes(key)) command.addOption(optionFor(key, schema))
    }
    const group = command.parent
    if (group?.parent && !group.description()) {
      group.summary(group.commands.map((each) => each.name()).join(', '))
    }
    command
      .summary(operation.description.replace(/(?<=\.) .*/s, ''))
      .option('--json', 'Print the result as JSON.')
      .addHelpText('after', `\nExample:\n  ${example}`)
      .action(async () => {
        const { json, ...input } = command.opts()
        positional.forEach((key, index) => {
          const typed = command.processedArgs[index]
          if (typed?.length && fields[key]) input[key] = fromArgument(fields[key], typed)
        })
        const output = await runtime.invoke(operation, input, confirm ? confirmedCall() : terminalCall())
        const text = json ? JSON.stringify(output, null, 2) : present(operation, output, 2)
        if (text) console.log(text.trimEnd())
        if (operation.failed?.(output)) onFailure()
      })
  }
}
